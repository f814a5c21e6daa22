"""Typed reads of environment variables. An empty variable counts as unset."""

import os
import re
from pathlib import Path

from reviewhub.errors import BadInput

_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def secret(name: str) -> str:
    """The variable's value, or the content of the file that `NAME_FILE` names."""
    if value := text(name):
        return value
    if not (path := text(f"{name}_FILE")):
        return ""
    try:
        return Path(path).read_text(encoding="utf-8-sig").strip()
    except (OSError, UnicodeDecodeError) as error:
        raise BadInput(f"{name}_FILE names {path}, which cannot be read as text. Check the path.") from error


def secret_pair(first: str, second: str) -> tuple[str, str]:
    """Two secrets that are of no use apart."""
    values = secret(first), secret(second)
    if any(values) and not all(values):
        raise BadInput(f"Set both {first} and {second}, or neither.")
    return values


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) == 0:
        raise BadInput(f"{name} must be a whole number above zero, not {value!r}.")
    return int(value)


def flag(name: str, default: bool) -> bool:
    value = text(name, str(default))
    if value.lower() not in _FLAGS:
        raise BadInput(f"{name} must be true or false, not {value!r}.")
    return _FLAGS[value.lower()]


def words(name: str, default: str = "") -> tuple[str, ...]:
    """A comma-separated list."""
    return tuple(word.strip() for word in text(name, default).split(",") if word.strip())


def url(name: str, default: str = "") -> str:
    """A site's address, as a browser writes it: in lower case, with no usual port and no last slash."""
    value = text(name, default).rstrip("/").lower()
    value = value.removesuffix(":443" if value.startswith("https:") else ":80")
    if value and not re.fullmatch(r"https?://(\[[0-9a-fA-F:]+\]|[\w.-]+)(:\d{1,5})?", value):
        raise BadInput(f"{name} must be a site's address with no path, such as https://example.org.")
    return value
