"""Spells changed lines so that layout, comments and the names of locals do not matter."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from reviewhub.analysis.likeness.scopes import PlacedLine, Scope
from reviewhub.analysis.paths import CODE, Language

_TOKEN = re.compile(r"\.?\w+|[^\w\s,;'\"]")
_WORD = re.compile(r"\w")
_HASH_COMMENT = re.compile(r"(?:^|\s)#(?:\s.*|$)")
_COMMENTS = {
    Language.PYTHON: re.compile(r"^#.*|\s#(?:\s.*|$)"),
    Language.OTHER_CODE: re.compile(r"(?:^|\s)//.*|^(?:/\*|\*(?:\s|/|$)).*"),
}
_IMPORT = re.compile(r"import |from [\w.]+ import |#include\b|use [\w:]+")
_NAMES = r"[a-z_]\w*(?:, [a-z_]\w*){0,9}"
_BINDING = re.compile(rf"(?<![\w.])(?<!: )({_NAMES}) :?= |\bfor ({_NAMES}) in |\bas ([a-z_]\w*):")
_LONGEST_LINE = 500


class Edit(NamedTuple):
    is_added: bool
    scope: Scope
    spelling: str
    is_minor: bool  # A comment, an import, or a line that was only moved or indented.


def edits_in(lines: Sequence[PlacedLine], language: Language) -> Iterator[Edit]:
    """Lines of punctuation alone are left out."""
    comment = _COMMENTS.get(language, _HASH_COMMENT)
    texts = [line.text.strip()[:_LONGEST_LINE] for line in lines]
    codes = texts if language is Language.PROSE else [comment.sub("", text) for text in texts]
    indented = (code for line, code in zip(lines, codes, strict=True) if line.text[0].isspace())
    local_names = _bound_in(indented) if language in CODE else set()

    tokens = [tuple(_TOKEN.findall(code or text)) for code, text in zip(codes, texts, strict=True)]
    sides = {(line.is_added, line.scope, each) for line, each in zip(lines, tokens, strict=True)}
    for line, code, each in zip(lines, codes, tokens, strict=True):
        if _WORD.search(code or line.text):
            is_moved = (not line.is_added, line.scope, each) in sides
            is_minor = not code or is_moved or bool(_IMPORT.match(code))
            # What is removed is the base's, whose names no author chooses.
            spelling = " ".join("_" if line.is_added and token in local_names else token for token in each)
            yield Edit(line.is_added, line.scope, spelling, is_minor)


def _bound_in(codes: Iterable[str]) -> set[str]:
    bindings = (found for code in codes for found in _BINDING.finditer(code))
    return {name for found in bindings for name in found[found.lastindex or 0].split(", ")}
