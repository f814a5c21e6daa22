"""What a roster file says, whatever its format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from reviewers.merging import higher_role
from reviewers.models import Role

MOST_PEOPLE = 5_000
LONGEST_LINE = 4_000


class UnreadableRoster(Exception):
    """The message says what to do."""


@dataclass(frozen=True)
class Entry:
    handle: str
    role: Role
    areas: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()
    organisation: str = ""
    capacity: int | None = None
    is_former_committer: bool = False

    @property
    def is_about_committers(self) -> bool:
        """Being an emeritus committer says nothing about being a reviewer."""
        return self.role == Role.COMMITTER or self.is_former_committer


@dataclass(frozen=True)
class Page:
    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    owners: dict[str, list[str]] = field(default_factory=dict)  # Handles, by the area's name.
    skipped_words: frozenset[str] = frozenset()  # In lower case. One may be the handle of someone missed.


class Draft:
    """Gathers a page while a reader goes through the file."""

    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}
        self._owners: dict[str, list[str]] = {}
        self._warnings: list[tuple[int, str]] = []
        self._skipped_words: set[str] = set()

    @property
    def is_empty(self) -> bool:
        return not (self._entries or self._warnings)

    def add(self, line: int, entry: Entry) -> None:
        if earlier := self._entries.get(entry.handle.lower()):
            self.warn(line, f"lists @{entry.handle} again; the entries were joined.")
            entry = _join(earlier, entry)
        self._entries[entry.handle.lower()] = entry
        if len(self._entries) > MOST_PEOPLE:
            raise UnreadableRoster(f"This lists over {MOST_PEOPLE:,} people. Is it the right file?")

    def add_owners(self, area: str, handles: Iterable[str]) -> None:
        self._owners.setdefault(area, []).extend(handles)

    def warn(self, line: int, problem: str) -> None:
        self._warnings.append((line, problem))
        if len(self._warnings) > MOST_PEOPLE:
            raise UnreadableRoster(f"Over {MOST_PEOPLE:,} lines cannot be read. Is this the right file?")

    def skip(self, line: int, text: str, problem: str = "does not start with a valid @handle") -> None:
        self.warn(line, f"{problem}, and was skipped: {' '.join(text[:80].split())}")
        self._skipped_words.update(re.findall(r"\w[\w-]*", text[:LONGEST_LINE].lower()))

    def finish(self, role: Role | None) -> Page:
        entries = [_with_role(entry, role) if role else entry for entry in self._entries.values()]
        warnings = [f"Line {line} {problem}" for line, problem in sorted(self._warnings)]
        owners = {handle.lower(): f"@{handle}" for handles in self._owners.values() for handle in handles}
        if strangers := [shown for handle, shown in owners.items() if handle not in self._entries]:
            warnings.append(f"Named only as area owners, and so given no role: {', '.join(strangers)}.")
        return Page(entries, warnings, self._owners, frozenset(self._skipped_words))


def split_areas(text: str) -> tuple[str, ...]:
    """Split at commas and semicolons, except inside brackets."""
    parts, depth = [""], 0
    for character in text:
        depth = max(0, depth + (character in "([") - (character in ")]"))
        if character in ",;，；" and not depth:  # noqa: RUF001 - as typed on a CJK keyboard
            parts.append("")
        else:
            parts[-1] += character
    areas = (" ".join(part.split()).rstrip(".") for part in parts)
    return tuple(dict.fromkeys(area for area in areas if area))


def _with_role(entry: Entry, role: Role) -> Entry:
    if entry.role != Role.EMERITUS:
        return replace(entry, role=role)
    return replace(entry, is_former_committer=entry.is_former_committer or role == Role.COMMITTER)


def _join(earlier: Entry, later: Entry) -> Entry:
    return replace(
        earlier if higher_role(earlier.role, later.role) == earlier.role else later,
        handle=earlier.handle,
        areas=tuple(dict.fromkeys(earlier.areas + later.areas)),
        addresses=tuple(dict.fromkeys(earlier.addresses + later.addresses)),
        organisation=earlier.organisation or later.organisation,
        capacity=later.capacity if earlier.capacity is None else earlier.capacity,
    )
