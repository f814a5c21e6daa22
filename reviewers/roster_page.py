"""Reads a project's reviewers page: a list of handles, each followed by that person's areas."""

import codecs
import re
from dataclasses import dataclass, field, replace

from reviewers.identity import HANDLE
from reviewers.models import Role

_BULLET = r"(?:[-*+•‣◦▪·–—]|\d+[.)])"
_LINKED_HANDLE = re.compile(r"\[(@[\w-]+)\]\([^)]*\)")
_EMPHASIS = re.compile(r"\*\*|`|[\u200b\u200e\u200f\ufeff]")
_ENTRY = re.compile(rf"(?P<bullet>{_BULLET}\s*)?@(?P<handle>{HANDLE})(?![\w/@-])(?P<rest>.*)")
_ADDRESS = re.compile(r"<([^<>\s@]{1,64}@[^<>\s@]{1,180})>")
_HEADING = re.compile(
    r"(?:#+\s*)?(?:(?:active|current|former|emeritus|past)\s+)?(?:reviewers|committers|emeritus)\s*[¶:#]*",
    re.IGNORECASE,
)
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class UnreadableRoster(Exception):
    """The message says what to do."""


@dataclass(frozen=True)
class Entry:
    handle: str
    role: Role
    areas: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()


@dataclass
class Page:
    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read(content: bytes, *, role: Role | None = None) -> Page:
    """`role` is for all but emeritus people. Without it, the page's headings decide."""
    entries: dict[str, Entry] = {}
    warnings = []
    section = Role.REVIEWER
    for number, line, is_in_list in _items(_decode(content)):
        if _HEADING.fullmatch(line):
            section = _role_under(line)
        elif match := _ENTRY.fullmatch(line):
            entry = _entry(match, section if section == Role.EMERITUS else role or section)
            if earlier := entries.get(entry.handle.lower()):
                warnings.append(f"Line {number} lists @{entry.handle} again; the entries were joined.")
                entry = _join(earlier, entry)
            entries[entry.handle.lower()] = entry
        elif re.match(rf"(?:{_BULLET}\s*)?@", line) or (is_in_list and re.match(_BULLET, line)):
            warnings.append(
                f"Line {number} does not start with a valid @handle, and was skipped: {line[:80]}"
            )
    if not entries:
        raise UnreadableRoster("No people were found. Give one person a line, such as: - @octocat: Docs, CI")
    return Page(list(entries.values()), warnings)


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


def _decode(content: bytes) -> str:
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if content.startswith(mark)), None)
    if encoding is None and b"\0" in content[:2]:
        encoding = "utf-16-be" if content[0] == 0 else "utf-16-le"
    for attempt in [encoding] if encoding else ["utf-8", "cp1252"]:
        try:
            text = content.decode(attempt)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise UnreadableRoster("This is not a text file. Save the page as plain text or Markdown.")


def _items(text: str) -> list[tuple[int, str, bool]]:
    """Each line with its number and whether it follows a person. A wrapped entry is one line."""
    items: list[tuple[int, str, bool]] = []
    entry_indent = None
    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        line = _EMPHASIS.sub("", _LINKED_HANDLE.sub(r"\1", raw)).strip().strip("\x1a")
        if not line:
            continue
        indent = len(raw) - len(raw.lstrip())
        is_entry = _ENTRY.fullmatch(line) is not None
        if (
            entry_indent is not None
            and indent > entry_indent
            and not re.match(rf"{_BULLET}\s|{_BULLET}?@", line)
        ):
            first_number, start, follows = items.pop()
            items.append((first_number, f"{start} {line}", follows))
            continue
        items.append((number, line, entry_indent is not None))
        if is_entry:
            entry_indent = indent
        elif not re.match(_BULLET, line):
            entry_indent = None
    return items


def _role_under(heading: str) -> Role:
    if re.search("emeritus|former|past", heading, re.IGNORECASE):
        return Role.EMERITUS
    return Role.COMMITTER if "committers" in heading.lower() else Role.REVIEWER


def _entry(match: re.Match[str], role: Role) -> Entry:
    areas = _ADDRESS.sub("", match["rest"]).strip().lstrip(":：-–—")  # noqa: RUF001
    return Entry(match["handle"], role, split_areas(areas), tuple(_ADDRESS.findall(match["rest"])))


def _join(earlier: Entry, later: Entry) -> Entry:
    return replace(
        earlier,
        role=Role.COMMITTER if later.role == Role.COMMITTER else earlier.role,
        areas=tuple(dict.fromkeys(earlier.areas + later.areas)),
        addresses=earlier.addresses + later.addresses,
    )
