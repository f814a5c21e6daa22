"""What people signal with words."""

import re
from collections.abc import Set

_LEADING_TAG = re.compile(r"\s*(?:\[([^\]]*)\]|\(([^)]*)\)|([\w ]+):)")
_COMMAND = re.compile(r"(?:/[a-z][\w-]*|@(?i:mergify(?:io)?|bors|[\w-]*bot))(?:\s+\S+){0,3}")
_DEPENDENCY = re.compile(r"\b(?:depends on|blocked by):?((?:(?:[ ,]|and)*#\d{1,9}\b)+)", re.IGNORECASE)


def title_marks_draft(title: str, markers: Set[str]) -> bool:
    """Looks in every leading tag: `[Core][WIP] x`, `[WIP/RFC] x`, `(wip) x`, `WIP: x`."""
    position = 0
    while tag := _LEADING_TAG.match(title, position):
        if any(part.strip() in markers for part in re.split(r"[/,|]", tag[tag.lastindex or 0].lower())):
            return True
        position = tag.end()
    return "wip" in markers and re.match(r"\s*wip(?:\s|$)", title[position:], re.IGNORECASE) is not None


def is_only_commands(comment: str) -> bool:
    """Like `/ci run` or `@mergifyio rebase`: addressed to a bot, so no answer to a reviewer."""
    lines = [line.strip() for line in comment.splitlines() if line.strip()]
    return bool(lines) and all(map(_COMMAND.fullmatch, lines))


def declared_dependencies(body: str) -> set[int]:
    return {int(number) for listed in _DEPENDENCY.findall(body) for number in re.findall(r"\d+", listed)}


def mentions(text: str, handle: str) -> bool:
    """Outside quotations, which repeat what was said before."""
    own_words = "\n".join(line for line in text.splitlines() if not line.lstrip().startswith(">"))
    pattern = rf"(?<![\w`/])@{re.escape(handle)}(?![\w/-])"
    return bool(handle) and re.search(pattern, own_words, re.IGNORECASE) is not None
