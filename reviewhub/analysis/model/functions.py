"""Finds the functions of a file: by syntax in Python, and by braces in C++, CUDA, Rust and the like."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.nodes import field, lines_of, name_of
from reviewhub.analysis.python.syntax import parse
from reviewhub.analysis.source import Source

_NO_CODE = re.compile(
    r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'|^[ \t]*\#(?:.*\\\n)*.*""",
    re.MULTILINE,
)
_CONTAINER = re.compile(r"\b(?:namespace|class|struct|impl|trait|mod|extern|interface)\b\s*(\w*)")
_NAME = re.compile(r"\bfn\s+(\w+)")
_CALLED = re.compile(r"\b(?!__)(\w+)\s*\(")  # `__launch_bounds__(256)` is not the kernel's name.


@dataclass(frozen=True)
class Function:
    """One that is inside no other."""

    names: tuple[str, ...]  # Of what it is in, and then its own.
    lines: range
    headings: tuple[int, ...]  # The line that opens each of those.


def functions_in(source: Source) -> list[Function]:
    """In the order of the file."""
    if source.language is Language.PYTHON:
        return list(_by_syntax(parse(source.text)))
    return list(_by_braces(source.text)) if source.language is Language.OTHER_CODE else []


def _by_syntax(root: Node) -> Iterator[Function]:
    pending: list[tuple[Node, tuple[Node, ...]]] = [(root, ())]
    while pending:
        node, owners = pending.pop()
        definition = field(node, "definition") or node  # Past its decorators.
        if definition.type == "function_definition":
            around = (*owners, definition)
            lines = lines_of(node)
            yield Function(
                tuple(map(name_of, around)), lines, tuple(each.start_point.row + 1 for each in around)
            )
        else:
            owners += (definition,) * (definition.type == "class_definition")
            pending += ((child, owners) for child in reversed(definition.named_children))


@dataclass(frozen=True)
class _Block:
    name: str
    line: int
    is_function: bool


def _by_braces(text: str) -> Iterator[Function]:
    code = _NO_CODE.sub(lambda found: "\n" * found[0].count("\n"), text)
    opened: list[_Block] = []
    depth = 0  # Of braces within a function.
    line = 1
    pieces = re.split(r"([{};])", code)
    for before, mark in zip(pieces[::2], pieces[1::2], strict=False):
        line += before.count("\n")
        if depth:
            depth += {"{": 1, "}": -1, ";": 0}[mark]
        elif mark == "{":
            opened.append(_block(before, line - before.lstrip().count("\n")))
            depth = int(opened[-1].is_function)
        if mark == "}" and opened and not depth:
            if opened[-1].is_function:
                names, headings = zip(*((block.name, block.line) for block in opened), strict=True)
                yield Function(names, range(opened[-1].line, line + 1), headings)
            opened.pop()


def _block(heading: str, line: int) -> _Block:
    if named := _NAME.search(heading) or _CALLED.search(heading.replace("pub(", "")):
        return _Block(named[1], line, is_function=True)
    container = _CONTAINER.search(heading)
    return _Block(container[1] if container else "", line, is_function=not container)
