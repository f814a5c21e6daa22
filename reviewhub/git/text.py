"""Turns git's bytes into strings that a database can store."""

import codecs
import re

REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """`text` with no NUL and no lone surrogate."""
    return _UNSTORABLE.sub(REPLACEMENT, text)


def decode_text(raw: bytes) -> str:
    return raw.decode(errors="replace").replace("\0", REPLACEMENT)


def decode_path(raw: bytes) -> str:
    r"""Bytes that are not UTF-8 are written `\xNN`. Different paths never come out the same."""
    path = raw.decode(errors="backslashreplace")
    if "\\x" not in path:
        return path
    return raw.replace(b"\\", b"\\\\").decode(errors="backslashreplace")


def encode_path(path: str) -> bytes:
    """The reverse of `decode_path`."""
    raw = path.encode(errors="replace")
    if b"\\x" not in raw:
        return raw
    return re.sub(rb"\\(?:\\|x([0-9a-f]{2}))", lambda at: bytes([int(at[1] or b"5c", 16)]), raw)


def decode_saved(raw: bytes, errors: str = "strict") -> str:
    """A file as an editor or a shell saved it: UTF-8, or UTF-16 with its byte order mark."""
    is_wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return raw.decode("utf-16" if is_wide else "utf-8-sig", errors)
