"""What the words of pull requests and issues tell."""

import re

from reviewhub.analysis.likeness.values import Submission
from reviewhub.analysis.roadmap.words import stems, terms_of

_LONGEST_TITLE = 300
_LONGEST_BODY = 2_000
_CONVENTIONAL_PREFIX = re.compile(r"^\w+(?:\([^()]*\))?!?: ")
_EMPTY = stems("bug bugfix change chore error feat fix init initial issue minor misc not plan test update")
_UMBRELLA = re.compile(
    r"\b(?:road ?map|RFC|tracking issue|umbrella)\b|(?:^|\[)(?:epic|meta|track(?:er|ing))[]:]", re.IGNORECASE
)
_TASK = re.compile(r"^[ \t]*[-*+] \[[ xX]\] ", re.MULTILINE)
_TASKS_OF_AN_UMBRELLA = 5  # The form for a bug has a few boxes too.


def is_umbrella(title: str, body: str) -> bool:
    return bool(_UMBRELLA.search(title)) or len(_TASK.findall(body)) >= _TASKS_OF_AN_UMBRELLA


def share_a_subject(first: Submission, second: Submission) -> bool:
    """Their titles have most telling words in common, or each one's text has all of the other's title."""
    if _fill_one_template(first.title, second.title):
        return False
    ours, theirs = _words_of(first.title), _words_of(second.title)
    fewer, more = sorted((len(ours), len(theirs)))
    if len(ours & theirs) >= max(2, 0.6 * fewer, 0.4 * more):
        return True
    return _describes(second, ours) and _describes(first, theirs)


def _fill_one_template(first: str, second: str) -> bool:
    """As "Load Llama weights lazily" and "Load Mistral weights lazily" do. The verb may differ."""
    ours, theirs = first.casefold().split()[1:], second.casefold().split()[1:]
    if len(ours) != len(theirs):
        return False
    unlike = [(a, b) for a, b in zip(ours, theirs, strict=True) if _words_of(a) != _words_of(b)]
    return len(unlike) == 1 and all(map(_words_of, unlike[0]))


def _describes(submission: Submission, title: set[str]) -> bool:
    """Descriptions are set only against titles, as two of them share their project's template."""
    said = {term.key for term in terms_of(f"{submission.title}\n{submission.body[:_LONGEST_BODY]}")}
    return len(title) >= 3 and title <= said


def _words_of(title: str) -> set[str]:
    terms = terms_of(_CONVENTIONAL_PREFIX.sub("", title[:_LONGEST_TITLE]))
    return {term.key for term in terms} - _EMPTY
