"""Somebody's text in Markdown, where it cannot become markup, a link or a mention."""

import re

from reviewhub.reports import prose

_CODE = re.compile(r"((?:`[^`]+`)+)")
_MARKUP = re.compile(r"[\\*_\[\]<>&~|$#]|^[-+]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
# GitHub finds people and issues even after a backslash, but not across a zero-width space.
_REFERENCE = re.compile(r"(@|#|\bGH-)(?=\w)", re.IGNORECASE)


def as_plain(text: str) -> str:
    """Keeps what stands between backticks as code, and escapes the rest."""
    parts = _CODE.split(prose.printable(text).strip())
    return "".join(
        as_span(part.replace("`", "")) if index % 2 else _escaped(part) for index, part in enumerate(parts)
    )


def _escaped(text: str) -> str:
    text = _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
    return _REFERENCE.sub(r"\1&#8203;", text).replace("`", "&#96;")


def as_span(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{prose.printable(text)}{padding}{fence}"
