"""Reads CODEOWNERS the way GitHub does."""

import re
from dataclasses import dataclass
from typing import Any

from pathspec import PathSpec

LOCATIONS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
MAX_BYTES = 3 * 1024 * 1024 - 1

_LINE = re.compile(r"(?P<pattern>(?:\\.|[^\s\\])+)(?P<owners>(?:\s[^#]*)?)(?:#.*)?")
_OWNER = re.compile(r"@[\w-]+(?:/[\w.-]+)?|[^@\s]+@[^@\s]+")
_UNSUPPORTED = re.compile(r"^!|^\\#|(?<!\\)[\[\]]")


@dataclass(frozen=True)
class Rule:
    pattern: str
    owners: tuple[str, ...]
    spec: "PathSpec[Any]"


class CodeOwners:
    def __init__(self, text: str = "") -> None:
        lines = text.removeprefix("\ufeff").splitlines()
        self._rules = [rule for line in reversed(lines) if (rule := _parse(line.strip()))]

    def owners(self) -> set[str]:
        return {owner for rule in self._rules for owner in rule.owners}

    def rule_for(self, path: str) -> Rule | None:
        """The last line that matches. It wins even when it names nobody."""
        return next((rule for rule in self._rules if rule.spec.match_file(path)), None)


def _parse(line: str) -> Rule | None:
    """None for a comment, and for a line that GitHub would skip as invalid."""
    match = _LINE.fullmatch(line)
    if not match or line.startswith("#") or _UNSUPPORTED.search(match["pattern"]):
        return None
    owners = tuple(match["owners"].split())
    if not all(_OWNER.fullmatch(owner) for owner in owners):
        return None
    try:
        return Rule(match["pattern"], owners, PathSpec.from_lines("gitignore", [match["pattern"]]))
    except ValueError:
        return None
