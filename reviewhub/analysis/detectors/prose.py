"""Finds passages in public docs, for the rules on what does not belong there."""

import re
from collections.abc import Iterator
from functools import partial

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Detector, Hit, Side, introduced
from reviewhub.analysis.patterns import Pattern, compile_pattern
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source
from reviewhub.analysis.wording import as_code

_FORBIDDING = (
    r"(?i)\b(?:do not|don't|never|(?:must|should) not|avoid|forbid\w*|instead of)\b|不要|禁止|请勿|不得"
)
_REQUIRING = (
    r"\b(?:must|should|make sure|ensure|requires?|if|unless|whether|refuses?|fails?|verify|confirm)\b"
    r"|确保|必须|如果"
)
FORBIDS = compile_pattern(_FORBIDDING)
PRESCRIBES = compile_pattern(f"{_FORBIDDING}|{_REQUIRING}")

_STARTS_A_BLOCK = re.compile(r"\s*(?:$|#{1,6} |\||```|(?:[-*+]|\d+[.)]) )")
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) ")
_SENTENCE_END = re.compile(r"[.!?] |。")
_LINES_OF_CONTEXT = 12


def introduced_in_docs(scope: Scope, detect: Detector) -> list[Hit]:
    return introduced(scope, detect, where=paths.is_public_doc)


def new_phrases(scope: Scope, pattern: Pattern, *, unless: Pattern | None = FORBIDS) -> list[Hit]:
    """The new lines of public docs that match, in a sentence without `unless`. `Hit.detail` quotes them."""
    return introduced_in_docs(scope, partial(_detect, pattern, unless))


def _detect(pattern: Pattern, unless: Pattern | None, side: Side) -> Iterator[Hit]:
    lines = side.source.lines
    for number, text in side.lines():
        following = lines[number] if number < len(lines) else ""
        # A phrase may be wrapped onto the next line.
        unwrapped = text if _STARTS_A_BLOCK.match(following) else f"{text} {following.strip()}"
        match = pattern.search(unwrapped) if text else None
        if match and match.start() < len(text):
            rest = _SENTENCE_END.split(unwrapped[match.start() :])[0]
            if not (unless and unless.search(_lead_up(side.source, number, match.start()) + rest)):
                yield side.hit(number, match.group().lower(), as_code(match.group()))


def _lead_up(source: Source, number: int, column: int) -> str:
    """The sentence up to a position, after the line that introduces its list."""
    above = source.lines[max(0, number - 1 - _LINES_OF_CONTEXT) : number - 1]
    before, first_line = source.line(number)[:column], source.line(number)
    while above and above[-1].strip() and not _STARTS_A_BLOCK.match(first_line):
        first_line = above.pop()
        before = f"{first_line} {before}"
    outside = (text for text in reversed(above) if text[:1].strip() and not _LIST_ITEM.match(text))
    introduction = next(outside, "") if _LIST_ITEM.match(first_line) else ""
    return f"{introduction if introduction.endswith(':') else ''} {_SENTENCE_END.split(before)[-1]}"
