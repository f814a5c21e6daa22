"""Regular expressions that run in linear time, as anything that users write must."""

from collections.abc import Iterator
from typing import Protocol, cast

import re2  # type: ignore[import-untyped]

_OPTIONS = re2.Options()
_OPTIONS.log_errors = False


class Match(Protocol):
    def group(self, index: int | str = 0, /) -> str: ...
    def start(self, index: int = 0, /) -> int: ...


class Pattern(Protocol):
    pattern: str

    def search(self, text: str, /) -> Match | None: ...
    def fullmatch(self, text: str, /) -> Match | None: ...
    def sub(self, replacement: str, text: str, /) -> str: ...
    def finditer(self, text: str, /) -> Iterator[Match]: ...


def compile_pattern(text: str) -> Pattern:
    """Raises `ValueError` with RE2's reason."""
    try:
        return cast(Pattern, re2.compile(text, _OPTIONS))
    except re2.error as error:
        reason = error.args[0]
        raise ValueError(reason.decode(errors="replace") if isinstance(reason, bytes) else reason) from None
