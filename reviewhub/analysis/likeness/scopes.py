"""Finds the function, class or key that each changed line lies in.

It goes by indentation, so one reader serves most languages, and code that does not parse.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reviewhub.analysis.paths import Language, language_of
from reviewhub.git.diff import FileDiff, LineKind

Scope = tuple[str, ...]

_HUNK_HEADER = re.compile(r"@@ -(\d+)(,0)?")
_NAME = r"([A-Za-z_]\w{0,99})"
_DEFINITIONS = {
    Language.PYTHON: re.compile(rf"(?:async )?(?:def|class) {_NAME}"),
    Language.YAML: re.compile(r"([A-Za-z_][\w.-]{0,99}):\s*\Z"),
    Language.SHELL: re.compile(rf"(?:function )?{_NAME} ?\(\)"),
    Language.OTHER_CODE: re.compile(
        r"(?:[\w()]+ ){0,3}"
        rf"(?:class|def|enum|fn|fun|func(?: \([^()]*\))?|function|impl|struct|trait) {_NAME}"
        # As in C and Java: some types, a name and a bracket, in what is no statement.
        rf"|(?!(?:await|else|new|return|throw)\b)(?:[\w:<>,*&\[\]]+ ){{1,8}}[*&]*(?:\w+::)*{_NAME}\([^;]*\Z"
    ),
}
# These say nothing of where a block ends.
_INDENTED_AT_WILL = ("#", "//", "/*", "*", ")", "]", "{", '"""', "public:", "private:", "protected:")
_LONGEST_LINE = 300


@dataclass(frozen=True, slots=True)
class PlacedLine:
    is_added: bool
    text: str
    scope: Scope  # As far as the base has it, so that the name of a new function does not matter.


@dataclass(frozen=True)
class Placing:
    lines: list[PlacedLine]
    defined: set[Scope]


def place_changes(diff: FileDiff, base_lines: Sequence[str]) -> Placing:
    """Without `base_lines` it knows only the definitions that the hunks show."""
    definition = _DEFINITIONS.get(language_of(diff.path))
    stack: list[tuple[int, Scope]] = [(-1, ())]
    old: set[Scope] = {()}
    new: set[Scope] = set()
    changed = []
    for kind, line in _in_order(diff.patch, base_lines):
        if not (text := line.lstrip()):
            continue
        if definition and not text.startswith(_INDENTED_AT_WILL):
            indent = len(line) - len(text)
            while stack[-1][0] >= indent:
                stack.pop()
            if found := definition.match(text[:_LONGEST_LINE]):
                stack.append((indent, (*stack[-1][1], found[found.lastindex or 0])))
                (new if kind == "+" else old).add(stack[-1][1])
        if kind != " ":
            changed.append((kind == "+", line, stack[-1][1]))
    known = {scope: _known_part(scope, old) for scope in {scope for *_, scope in changed}}
    return Placing([PlacedLine(is_added, text, known[scope]) for is_added, text, scope in changed], new - old)


def _in_order(patch: str, base_lines: Sequence[str]) -> Iterator[tuple[LineKind, str]]:
    """The file from its top to the end of its last hunk, with both sides of each change."""
    passed = 0
    for row in patch.split("\n"):
        if header := _HUNK_HEADER.match(row):
            # A hunk that has no line of the base names the one before it.
            start = int(header[1]) - (not header[2])
            yield from ((" ", line) for line in base_lines[passed:start])
            passed = start
        elif row.startswith("+"):
            yield "+", row[1:]
        elif row.startswith(("-", " ")):
            yield "-" if row[0] == "-" else " ", row[1:]
            passed += 1


def _known_part(scope: Scope, known: set[Scope]) -> Scope:
    while scope not in known:
        scope = scope[:-1]
    return scope
