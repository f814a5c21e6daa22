"""A message as plain values. No text in it is markup, so no caller can forget to escape one."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self


@dataclass(frozen=True)
class Span:
    text: str
    url: str = ""
    is_bold: bool = False


Line = Sequence[Span]


class Style(StrEnum):
    HEADER = "header"
    SECTION = "section"
    QUOTE = "quote"
    FOOTNOTE = "footnote"


@dataclass(frozen=True)
class Block:
    style: Style
    lines: Sequence[Line]

    @classmethod
    def of(cls, style: Style, text: str) -> Self:
        return cls(style, [[Span(line)] for line in text.splitlines() if line.strip()])


@dataclass(frozen=True)
class Message:
    summary: str  # What notifications show, and screen readers say.
    blocks: Sequence[Block]
