"""The shape that text, Markdown and HTML are all reduced to."""

from dataclasses import dataclass

from reviewers.roster_page.terms import PROFILE

UNKNOWN_LEVEL = 0


@dataclass
class Line:
    number: int
    text: str
    indent: int = 0
    is_item: bool = False
    heading_level: int | None = None
    cells: tuple[str, ...] = ()

    @property
    def is_heading(self) -> bool:
        return self.heading_level is not None


def link_text(text: str, address: str, *, opens_item: bool) -> str:
    """A name that opens an item or a cell, and leads to a profile, stands for that handle."""
    profile = PROFILE.fullmatch(address)
    if profile and text.strip() and "@" not in text and opens_item:
        return f"@{profile[1]}"
    return text
