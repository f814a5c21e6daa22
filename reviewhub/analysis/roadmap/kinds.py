"""What sort of work an item asks for. Adding a class does not document it, test it or remove it."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from reviewhub.analysis import paths
from reviewhub.analysis.roadmap.passages import PHASE_NAME, Passage
from reviewhub.analysis.roadmap.words import Term, stems, terms_of


class Kind(Enum):
    CODE = auto()
    TESTS = auto()
    DOCS = auto()
    EXAMPLE = auto()
    BENCHMARK = auto()
    REMOVAL = auto()


class _Heading(NamedTuple):
    kind: Kind | None
    subject: tuple[Term, ...]


_MOST_HANDED_DOWN = 20
_WORDS = {
    Kind.REMOVAL: stems("remove removal delete drop"),
    Kind.TESTS: stems("test ut pytest unittest coverage"),
    Kind.DOCS: stems("doc docs document documentation guide readme tutorial"),
    Kind.EXAMPLE: stems("example demo"),
    Kind.BENCHMARK: stems("benchmark"),
}
_OF_ANY_KIND = stems("unit e2e usage user").union(*_WORDS.values())
_EXTRAS = re.compile(
    r"(?:,| with| and| including| plus) (?:\w+ )?(?:tests|docs|documentation)\b", re.IGNORECASE
)


def what_is_asked(task: Passage) -> tuple[Kind, list[Term]]:
    """Its kind, and the terms that say of what."""
    terms = terms_of(_EXTRAS.sub(" ", _without_phase(task.text)))
    above = [_as_heading(text) for text in (*task.titles, *(each.text for each in task.parents))]
    kind = _kind_of(terms) or next((each.kind for each in reversed(above) if each.kind), Kind.CODE)
    subject = terms if kind is Kind.CODE else _subject_of(terms)
    # "Qwen3" under "Online serving" is not all of Qwen3.
    if task.parents and len(terms) == 1 and "`" not in task.text:
        subject = list({term.key: term for term in (*subject, *above[-1].subject)}.values())
    return kind, subject


def kind_of_file(path: str) -> Kind:
    if paths.is_test(path):
        return Kind.TESTS
    if paths.is_example(path):
        return Kind.EXAMPLE
    if paths.is_public_doc(path):
        return Kind.DOCS
    return Kind.BENCHMARK if paths.is_benchmark(path) else Kind.CODE


@lru_cache(maxsize=100)  # Each item asks again for all that it stands under.
def _as_heading(text: str) -> _Heading:
    """One such as "Docs" speaks for all below it. One such as "Testing and speed" does not."""
    terms = terms_of(_without_phase(text))
    subject = _subject_of(terms)
    return _Heading(None if subject else _kind_of(terms), tuple(subject[:_MOST_HANDED_DOWN]))


def _kind_of(terms: list[Term]) -> Kind | None:
    words = [term.key for term in terms if not term.is_name]
    # "Drop" asks for a removal only as the verb.
    fitting = (
        kind for kind in _WORDS if _WORDS[kind].intersection(words[: 1 if kind is Kind.REMOVAL else None])
    )
    return next(fitting, None)


def _subject_of(terms: list[Term]) -> list[Term]:
    return [term for term in terms if term.is_name or term.key not in _OF_ANY_KIND]


def _without_phase(text: str) -> str:
    return PHASE_NAME.sub("", text, count=1) if PHASE_NAME.match(text) else text
