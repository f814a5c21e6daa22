"""Finds code by its shape, with ast-grep: `time.sleep($SECONDS)` matches however the call is laid out."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reviewhub.analysis.patterns import compile_pattern
from reviewhub.analysis.python.syntax import parse

if TYPE_CHECKING:
    from ast_grep_py import SgNode


@dataclass(frozen=True)
class Found:
    line: int
    end_line: int
    text: str


class Shapes:
    def __init__(self, text: str) -> None:
        from ast_grep_py import SgRoot  # Slow to load, and most standards have no code pattern.

        self._root = SgRoot(text, "python").root()

    def find(self, pattern: str, where: Mapping[str, str]) -> Iterator[Found]:
        """`where` gives, for some of the pattern's variables, a regular expression to find in their code."""
        for match in self._root.find_all(pattern=pattern):
            if all(_holds(match.get_match(name), wanted) for name, wanted in where.items()):
                span = match.range()
                yield Found(span.start.line + 1, span.end.line + 1, match.text())


def checked(pattern: str) -> str:
    """Raises `ValueError` for a pattern that could never match."""
    problem = ValueError("this is not one Python expression or statement. Write one such as 'sleep($X)'")
    if parse(re.sub(r"\$+", "_", pattern)).has_error:
        raise problem
    try:
        list(Shapes("").find(pattern, {}))
    except RuntimeError:
        raise problem from None
    return pattern


def _holds(node: "SgNode | None", wanted: str) -> bool:
    return node is not None and compile_pattern(wanted).search(node.text()) is not None
