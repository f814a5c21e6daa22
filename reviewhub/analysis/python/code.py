"""The Python that a change's hunks touch, for rules that look at one file at a time."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from tree_sitter import Node

from reviewhub.analysis.hits import Hit, Side, introduced
from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.facts import ModuleFacts
from reviewhub.analysis.python.nodes import dotted_name, field
from reviewhub.analysis.python.resolver import facts_of
from reviewhub.analysis.python.syntax import parse, text_of
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source

# Rules climb from a node to its ancestors, which costs the square of the depth.
_DEEPEST = 250
# A tree takes some fifty times the memory of its text.
_KEPT_CHARACTERS = 2_000_000
_FIRST_NAME = re.compile(r"^\w*")
_KERNEL_PATH = re.compile(r"kernel|(?:^|/)(?:ops|csrc)/")
_KERNEL_LANGUAGES = frozenset({"triton", "tilelang", "cutlass", "numba", "pallas"})
_KINDS = frozenset(
    {
        *("assert_statement", "call", "class_definition", "decorator", "except_clause"),
        *("expression_statement", "function_definition", "string", "subscript", "while_statement"),
    }
)


class Code:
    """One side of a changed Python file."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.path, self.text = side.source.path, side.source.text
        self.root = parse(self.text)
        self._nodes = self._index()

    def find(self, kind: str) -> Iterator[Node]:
        """The nodes of one of `_KINDS` that reach into a hunk."""
        for node in self._nodes[kind]:
            self.side.scope.seconds_left()
            yield node

    @cached_property
    def facts(self) -> ModuleFacts:
        return facts_of(self.side.source)

    @cached_property
    def holds_kernels(self) -> bool:
        """Device kernels and their launchers, which trust their callers for the sake of speed."""
        return bool(_KERNEL_PATH.search(self.path)) or any(
            not _KERNEL_LANGUAGES.isdisjoint(statement.words) for statement in self.facts.imports
        )

    @cached_property
    def calls(self) -> list[tuple[Node, str]]:
        """Each call in a hunk, with its `full_name`."""
        return [(call, self.full_name(field(call, "function"))) for call in self.find("call")]

    def full_name(self, expression: Node | None) -> str:
        """`os.system` for `run`, after `from os import system as run`."""
        return _FIRST_NAME.sub(lambda name: self.facts.origins.get(name[0], name[0]), text_of(expression), 1)

    def hit(self, node: Node, subject: str, detail: str = "", *, until: Node | None = None) -> Hit:
        last_row = (until or node).end_point.row
        return Hit(self.side, node.start_point.row + 1, last_row + 1, subject, dotted_name(node), detail)

    def function_at(self, line: int) -> str:
        text = self.side.source.line(line)
        start = (line - 1, len(text) - len(text.lstrip(" \t")))
        node = self.root.descendant_for_point_range(start, start)
        return dotted_name(node) if node else ""

    def _index(self) -> dict[str, list[Node]]:
        starts, stops = ([getattr(span, end) - 1 for span in self.side.spans] for end in ("start", "stop"))
        nodes = defaultdict(list)
        pending = [(self.root, 0, False)]
        while pending:
            node, depth, is_within_hunk = pending.pop()
            if not is_within_hunk:
                first, last = node.start_point.row, node.end_point.row
                index = bisect_right(stops, first)
                if index == len(starts) or starts[index] > last:
                    continue
                is_within_hunk = starts[index] <= first and last < stops[index]
            if depth > _DEEPEST:
                self.side.scope.leave_out(self.path, "Nested too deeply for the rules on code")
                return defaultdict(list)
            if (kind := node.type) in _KINDS:
                nodes[kind].append(node)
            if children := node.named_children:
                pending += [(child, depth + 1, is_within_hunk) for child in reversed(children)]
        return nodes


class _Shelf:
    """Lets the rules share their trees, up to a bound on memory."""

    def __init__(self, scope: Scope) -> None:
        self._kept: dict[tuple[int, bool], Code] = {}
        self._room = _KEPT_CHARACTERS

    def code_of(self, side: Side) -> Code:
        key = (id(side.file), side.source is side.file.head)
        if (code := self._kept.get(key)) is None:
            code = Code(side)
            if len(code.text) <= self._room:
                self._kept[key] = code
                self._room -= len(code.text)
        return code


def introduced_code(
    scope: Scope,
    detect: Callable[[Code], Iterable[Hit]],
    *,
    where: Callable[[str], bool] = lambda path: True,
    clues: tuple[str, ...] = ("",),
) -> list[Hit]:
    """`hits.introduced` for Python. A file with none of `clues` in its text is not parsed."""

    def on_side(side: Side) -> Iterable[Hit]:
        return detect(code_of(side)) if _has_clue(side.source, clues) else ()

    return introduced(scope, on_side, Language.PYTHON, where=where)


def code_of(side: Side) -> Code:
    return side.scope.shared(_Shelf).code_of(side)


def _has_clue(source: Source, clues: tuple[str, ...]) -> bool:
    return any(clue in source.text for clue in clues)
