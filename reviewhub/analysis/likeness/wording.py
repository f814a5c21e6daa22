"""What the words of pull requests and issues tell."""

import re

from reviewhub.analysis.likeness.overlap import Shared
from reviewhub.analysis.roadmap.words import stems, terms_of

_LONGEST_TITLE = 300
_CONVENTIONAL_PREFIX = re.compile(r"^\w+(?:\([^()]*\))?!?: ")
_EMPTY = stems("bug bugfix change chore error feat fix init initial issue minor misc not plan test update")
_UMBRELLA = re.compile(
    r"\b(?:road ?map|RFC|tracking issue|umbrella)\b|(?:^|\[)(?:epic|meta|track(?:er|ing))[]:]", re.IGNORECASE
)
_OPEN_TASK = re.compile(r"^[ \t]*[-*+] \[[ xX]\] ", re.MULTILINE)
_TASKS_OF_AN_UMBRELLA = 5  # The form for a bug has a few boxes too.


def is_umbrella(title: str, body: str) -> bool:
    return bool(_UMBRELLA.search(title)) or len(_OPEN_TASK.findall(body)) >= _TASKS_OF_AN_UMBRELLA


def shared_words(first: str, second: str) -> tuple[Shared, list[str]]:
    """Of two titles: how many of their telling words are alike, and those words."""
    ours, theirs = _words_of(first), _words_of(second)
    both = [spelling for key, spelling in ours.items() if key in theirs]
    return Shared(len(both), len(ours), len(theirs)), both


def _words_of(title: str) -> dict[str, str]:
    terms = terms_of(_CONVENTIONAL_PREFIX.sub("", title[:_LONGEST_TITLE]))
    return {term.key: term.spelling for term in terms if term.key not in _EMPTY}
