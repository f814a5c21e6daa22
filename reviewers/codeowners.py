"""Reads CODEOWNERS the way GitHub does."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pathspec import PathSpec
from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

LOCATIONS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
MAX_BYTES = 3 * 1024 * 1024 - 1
LONGEST_PATTERN = 4_096  # No path is longer.

_PATTERN = re.compile(r"(?:\\.?|[^ \t\\])+")
_OWNER = re.compile(r"@[A-Za-z0-9][\w-]*(?:/[\w.-]+)?|[\w.!$%&'*+/=?^`{|}~-]+@[\w-]+(?:\.[\w-]+)+", re.ASCII)


@dataclass(frozen=True)
class Rule:
    line: int
    pattern: str
    owners: tuple[str, ...]

    def matches(self, path: str) -> bool:
        # To git a lone slash matches nothing, and to pathspec everything.
        return self.pattern != "/" and self._plain_text in path and self._spec.match_file(path)

    @cached_property
    def _plain_text(self) -> str:
        """What a matching path must hold. Looking for it first spares most patterns their compiling."""
        return max(re.split(r"[*?/\\]", self.pattern), key=len)

    @cached_property
    def _spec(self) -> "PathSpec[Any]":
        return PathSpec.from_lines("gitignore", [self.pattern], backend="re2")


@dataclass(frozen=True)
class SkippedLine:
    line: int
    text: str
    reason: str


class CodeOwners:
    def __init__(self, text: str = "") -> None:
        self.skipped: list[SkippedLine] = []
        # Each rule is filed under a name that a path must hold to match it, or else under "".
        self._rules: dict[str, list[Rule]] = defaultdict(list)
        # Not splitlines(): a form feed or U+2028 does not end a comment.
        for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
            self._read(number, line.lstrip(" \t").removesuffix("\r"))

    def owners(self) -> set[str]:
        return {owner for rules in self._rules.values() for rule in rules for owner in rule.owners}

    def rule_for(self, path: str) -> Rule | None:
        """The last line that matches. It wins even when it names nobody."""
        rules = [rule for name in {"", *path.split("/")} for rule in self._rules.get(name, ())]
        rules.sort(key=lambda rule: -rule.line)
        return next((rule for rule in rules if rule.matches(path)), None)

    def _read(self, number: int, line: str) -> None:
        if line.startswith("#") or not (match := _PATTERN.match(line)):
            return
        pattern, owners = match[0], re.findall(r"[^ \t]+", line[match.end() :].partition("#")[0])
        if reason := why_invalid(pattern) or _why_not_owners(owners):
            self.skipped.append(SkippedLine(number, line, reason))
            return
        names = [name for name in pattern.split("/") if name and not re.search(r"[*?\\\s]", name)]
        rarest = min(names, key=lambda name: len(self._rules[name]), default="")
        self._rules[rarest].append(Rule(number, pattern, tuple(owners)))


def why_invalid(pattern: str) -> str | None:
    unescaped = re.sub(r"\\.", "_", pattern)
    if pattern.startswith("!"):
        return "A pattern cannot be negated with `!`."
    if pattern.startswith(("#", "\\#")):
        return "A pattern cannot start with `#`, even after a backslash."
    if "[" in unescaped or "]" in unescaped:
        return "Ranges in `[ ]` do not work. For a bracket in a name, put a backslash before it."
    if "***" in unescaped:
        return "Three stars mean nothing. Use `*` within a folder, or `**` across folders."
    if len(pattern) > LONGEST_PATTERN:
        return "The pattern is longer than any path."
    try:
        GitIgnoreBasicPattern.pattern_to_regex(pattern)
    except ValueError:
        return "A backslash must have a character to escape."
    return None


def _why_not_owners(owners: list[str]) -> str | None:
    wrong = next((owner for owner in owners if not _OWNER.fullmatch(owner)), None)
    return wrong and f"`{wrong}` is no `@user`, `@org/team` or e-mail address."
