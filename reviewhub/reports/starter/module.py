"""`test_starter.py`: pytest starters for the new or changed public code that no test touches."""

from collections.abc import Iterator, Sequence

from reviewhub.analysis.outline.values import Outline, Symbol
from reviewhub.analysis.wording import count
from reviewhub.reports.starter.preamble import preamble
from reviewhub.reports.starter.starters import Starters
from reviewhub.reports.starter.syntax import comment, remark

_MOST_CHARACTERS = 200_000
_MOST_NAMED = 200


def untested(outline: Outline) -> list[Symbol]:
    """The new or changed code that no test touches. None is called so unless all tests could be read."""
    return [symbol for symbol in outline.symbols if symbol.wants_a_test and outline.knows_tests]


def as_test_starter(outline: Outline) -> str:
    wanting = [symbol for symbol in outline.symbols if symbol.wants_a_test]
    if not wanting:
        return remark(_why_empty(outline)) + "\n"
    starters = Starters(outline.constructors)
    blocks: list[str] = []
    left_out = []
    for symbol in wanting:
        if starters.can_write(symbol) and sum(map(len, blocks)) < _MOST_CHARACTERS:
            blocks += starters.blocks(symbol)
        else:
            left_out.append(symbol)
    notes = "\n".join(_notes(outline, left_out))
    opening = preamble(starters.needs) if blocks else ['"""No starter could be written."""']
    return "\n\n\n".join(filter(None, [*opening, *blocks, notes])) + "\n"


def _why_empty(outline: Outline) -> str:
    if not outline.present:
        reason = "no public function, method or constructor is new or changed"
    elif all(symbol.tests for symbol in outline.present):
        reason = "tests touch all the new and changed public code"
    else:
        reason = "the only public code that no test touches is abstract"
    extent = " in what could be read" if outline.gaps else ""
    return " ".join([f"Nothing to start: {reason}{extent}.", *outline.gaps])


def _notes(outline: Outline, left_out: Sequence[Symbol]) -> Iterator[str]:
    if not outline.knows_tests:
        yield "# Not all of the project's tests could be read, so some of this code may have tests already."
    for gap in outline.gaps:
        yield from comment(gap)
    if left_out:
        yield f"# No starter for {count(len(left_out), 'symbol')}, past this file's limits or not importable:"
        yield from (remark(f"- {symbol.full_name}") for symbol in left_out[:_MOST_NAMED])
    if len(left_out) > _MOST_NAMED:
        yield f"# - and {len(left_out) - _MOST_NAMED:,} more"
