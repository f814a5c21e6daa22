"""One file's section of a patch: its header, then its hunks."""

import re
from dataclasses import dataclass, field

from reviewhub.git.patches import names
from reviewhub.git.patches.hunks import Hunk, at_file_names, read_hunks, without_hunk
from reviewhub.git.patches.lines import Lines
from reviewhub.git.text import decode_path, storable

_LONGEST_HEADER = 10_000
_FIELD = re.compile(
    rb"(old mode|new mode|deleted file mode|new file mode|(?:copy|rename) (?:from|to)"
    rb"|(?:dis)?similarity index|index) (.*)"
)
_INDEX = re.compile(r"([0-9a-f]+)\.\.([0-9a-f]+)(?: ([0-7]{6}))?")
_BINARY = (b"Binary files ", b"GIT binary patch")
_EMPTY_BLOBS = ("e69de29bb2d1d6434b8b29ae775ad8c2e48c5391", "473a0f4c3be8a93681a267e3b1e9a7dcda118543")


@dataclass(frozen=True)
class Edit:
    path: str
    source: str  # Differs from `path` in a rename or a copy.
    hunks: list[Hunk] = field(default_factory=list)
    creates: bool = False
    deletes: bool = False
    copies: bool = False
    is_binary: bool = False
    old_mode: str = ""  # The modes and the shortened blob ids are empty where the patch has none.
    new_mode: str = ""
    old_id: str = ""
    new_id: str = ""


def read_plain_edit(lines: Lines) -> Edit:
    """As `diff -u`, Subversion and others write it."""
    old, new = _header_line(lines), _header_line(lines)
    path = _path(lines, names.shared_path(names.in_file_line(old), names.in_file_line(new)))
    hunks = read_hunks(lines)
    signs = {sign for hunk in hunks for sign, _ in hunk.rows}
    creates = names.says_absent(old) and signs == {b"+"}
    return Edit(path, path, hunks, creates=creates, deletes=names.says_absent(new) and signs == {b"-"})


def read_git_edit(lines: Lines) -> Edit:
    first_line, fields = _header_line(lines), {}
    while match := _FIELD.match(lines.peek()):
        _header_line(lines)
        fields[match[1].decode()] = match[2]
    target = fields.get("rename to") or fields.get("copy to")
    source = fields.get("rename from") or fields.get("copy from")
    if bool(source) != bool(target):
        raise without_hunk(lines)
    path = _path(lines, names.unquoted(target) if target else names.in_git_line(first_line))
    words = {name: value.decode(errors="replace").strip() for name, value in fields.items()}
    index = _INDEX.match(words.get("index", ""))
    old_id, new_id, mode = index.groups("") if index else ("", "", "")

    is_binary, hunks = lines.raw().startswith(_BINARY), []
    if is_binary:
        lines.take()
    elif at_file_names(lines):
        lines.position += 2
        hunks = read_hunks(lines)
    elif lines.raw().startswith(b"--- ") or not _needs_no_hunk(words, old_id, new_id):
        raise without_hunk(lines)
    return Edit(
        path,
        _path(lines, names.unquoted(source)) if source else path,
        hunks,
        creates="new file mode" in words,
        deletes="deleted file mode" in words,
        copies="copy to" in words,
        is_binary=is_binary,
        old_mode=words.get("deleted file mode") or words.get("old mode") or mode,
        new_mode=words.get("new file mode") or words.get("new mode") or mode,
        old_id=old_id,
        new_id=new_id,
    )


def _needs_no_hunk(words: dict[str, str], old_id: str, new_id: str) -> bool:
    if "new file mode" in words or "deleted file mode" in words:
        return any(empty.startswith(max(old_id, new_id)[:40]) for empty in _EMPTY_BLOBS)
    is_same = words.get("similarity index", "100%") == "100%" and old_id == new_id
    return is_same and bool(words.keys() & {"new mode", "rename to", "copy to"})


def _header_line(lines: Lines) -> bytes:
    if lines.is_cut:
        raise lines.cut_short()
    if len(lines.raw()) > _LONGEST_HEADER:
        raise lines.refusal("this file header is too long to be one")
    return lines.take()


def _path(lines: Lines, name: bytes) -> str:
    if not name:
        raise lines.refusal("the file header above names no file")
    return storable(decode_path(name))
