"""Finds a file's path in headers that quote it, prefix it or leave its spaces bare."""

import re
from itertools import takewhile

NO_FILE = b"/dev/null"

_QUOTED = re.compile(rb'"((?:[^"\\]|\\.)*)"')
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
_LETTERS = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v", strict=True))
_TIME = re.compile(rb"(?<! ) +\d{4}-\d\d-\d\d \d\d:\d\d.*")  # After a tab that became spaces.
_EPOCH = re.compile(rb"\s(?:1970-01-01|1969-12-31) \d\d:\d\d:00(?:\.0+)?(?: |$)|\t\(nonexistent\)")


def unquoted(name: bytes) -> bytes:
    quoted = _QUOTED.match(name)
    return _ESCAPE.sub(_unescaped, quoted[1]) if quoted else name


def in_file_line(line: bytes) -> bytes:
    """The name after `---` or `+++`."""
    return unquoted(_TIME.sub(b"", line[4:].partition(b"\t")[0]).rstrip(b" "))


def says_absent(line: bytes) -> bool:
    """`diff -N` dates a missing file at the start of time."""
    return in_file_line(line) == NO_FILE or bool(_EPOCH.search(line))


def in_git_line(line: bytes) -> bytes:
    """The path in `diff --git OLD NEW`, which is split where its halves name the same file."""
    both = line.removeprefix(b"diff --git ").rstrip(b" ")
    for space in re.finditer(b" ", both):
        old, new = unquoted(both[: space.start()]), unquoted(both[space.end() :])
        if old == new or (b"/" in old and old.partition(b"/")[2] == new.partition(b"/")[2]):
            return shared_path(old, new)
    # `git diff --no-index` compares files of different names.
    halves = re.fullmatch(rb'(.+?) ("?b/.+)', both) or re.fullmatch(rb"(\S+) (\S+)", both)
    return shared_path(unquoted(halves[1]), unquoted(halves[2])) if halves else b""


def shared_path(old: bytes, new: bytes) -> bytes:
    """What is left without the two sides' own folders: `a/` and `b/`, or `old/` and `new/`."""
    if new == NO_FILE:
        return b"/".join(_parts(old.removeprefix(b"a/")))
    pairs = zip(reversed(_parts(old)), reversed(_parts(new)), strict=False)
    ending = [part for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    if ending and old != NO_FILE:
        return b"/".join(reversed(ending))
    has_prefix = old == NO_FILE or old.startswith(b"a/")
    return b"/".join(_parts(new.removeprefix(b"b/") if has_prefix else new))


def _parts(name: bytes) -> list[bytes]:
    return [part for part in name.split(b"/") if part not in (b"", b".")]


def _unescaped(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    return bytes([int(code, 8) if len(code) == 3 else _LETTERS.get(code[0], code[0])])
