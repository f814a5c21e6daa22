"""The little of an issue that is needed to compare it with others."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import islice, pairwise
from typing import Any, Self

from reviewers.words import stem
from reviewhub.analysis.issues.failures import LONGEST_MESSAGE, Failure, failures_in
from reviewhub.analysis.issues.prose import lines_of, prose_of, split_title

MOST_TITLE_WORDS = 25
MOST_WORDS = 60  # People say what is wrong first.
LONGEST_WORD = 60
SITES_KEPT = 5

# "Llama-3.1" and "Llama 3.1" are one word, as "Qwen2.5" is.
_BEFORE_VERSION = re.compile(r"(?<=[A-Za-z]{2})-(?=\d+(?:\.\d)?\b)|(?<=[a-z]{3}) (?=\d(?:\.\d)?\b(?!\.\d))")
_UNSPACED = r"\u3040-\u30ff\u4e00-\u9fff"
_WORD = re.compile(rf"(?P<unspaced>[{_UNSPACED}]+)|(?:[^\W{_UNSPACED}]|(?<=\d)\.(?=\d))+")
_QUANTITY = re.compile(r"v?[\d.]+[a-z]{0,3}\d*|[a-z]\d+b|_+", re.IGNORECASE)
_EMPTY_WORDS = """
about after all also am an and any are as at be because been before being below bug but by can cannot could
did do does doesn don during error even expected fail failed fails following for from get gets getting got
had has have hello help here hi how if in into is isn issue it its just like me more my need no not now of
on one only or other our out please problem same see seems should so some still than thank thanks that the
their them then there these they this to tried try trying up us use used using ve very want was way we were
what when where whether which while who why will with work working works would you your
"""
_EMPTY = frozenset(map(stem, _EMPTY_WORDS.split()))


@dataclass(frozen=True)
class Error:
    signature: str
    text: str
    sites: Sequence[str]  # Of its innermost frames.
    is_symptom: bool

    @classmethod
    def of(cls, failure: Failure) -> Self:
        sites = [frame.site for frame in failure.frames[:SITES_KEPT]]
        return cls(failure.signature, str(failure)[:LONGEST_MESSAGE], sites, failure.is_symptom)

    @property
    def term(self) -> str:
        return f"!{self.signature}"


@dataclass(frozen=True)
class Gist:
    words: Mapping[str, str]  # Each stem, with the word as it was written.
    title: Sequence[str]  # Stems, as are the names.
    names: Sequence[str]  # What the title names: a model, a device, a function.
    errors: Sequence[Error]

    @classmethod
    def of(cls, title: str, body: str) -> Self:
        lines, (_, headline) = lines_of(body), split_title(title)
        in_title = dict(islice(_words_in(headline), MOST_TITLE_WORDS))
        words = dict(in_title)
        for root, word in (each for line in prose_of(lines) for each in _words_in(line)):
            if len(words) == MOST_WORDS:
                break
            words.setdefault(root, word)
        # A title's error is often cut short, so it counts only if the text has none.
        failures = failures_in(lines) or failures_in([headline])
        names = [root for root, word in in_title.items() if _is_name(word, headline)]
        return cls(words, list(in_title), names, [Error.of(failure) for failure in failures])

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{**stored, "errors": [Error(**error) for error in stored["errors"]]})

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def title_length(self) -> float:
        """In words. Pairs of characters overlap, so each is half of one."""
        return sum(0.5 if re.match(f"[{_UNSPACED}]", root) else 1 for root in self.title)

    @property
    def terms(self) -> set[str]:
        """What an index files it under."""
        return {*self.words, *(error.term for error in self.errors)}


def _words_in(text: str) -> Iterator[tuple[str, str]]:
    for found in _WORD.finditer(_BEFORE_VERSION.sub(lambda gap: _joint(text, gap), text)):
        word = found[0]
        if found["unspaced"]:  # Chinese and Japanese are compared by pairs of characters.
            yield from ((one + other, one + other) for one, other in pairwise(word))
        elif 1 < len(word) <= LONGEST_WORD and not _QUANTITY.fullmatch(word) and stem(word) not in _EMPTY:
            yield stem(word), word


def _joint(text: str, gap: re.Match[str]) -> str:
    """A number after an ordinary word, as in "with 2 workers", is no version."""
    before = text[max(0, gap.start() - LONGEST_WORD) : gap.start()].rpartition(" ")[2]
    return "" if gap[0] == "-" or not before.islower() else gap[0]


def _is_name(word: str, title: str) -> bool:
    if any(character.isdigit() or character == "_" or character.isupper() for character in word[1:]):
        return True
    # A capital tells nothing at the start, nor In A Title Like This.
    has_ordinary_words = any(each.islower() and len(each) > 3 for each in title.split())
    return word[0].isupper() and has_ordinary_words and not title.startswith(word)
