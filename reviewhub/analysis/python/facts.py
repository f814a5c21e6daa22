"""What one module imports and what it offers, from its text alone."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto

from tree_sitter import Node

from reviewhub.analysis.python.syntax import IMPORTS, descendants, parse, text_of

ALWAYS_DEFINED = ("__dict__", "__doc__", "__file__", "__name__", "__package__", "__path__", "__spec__")
COMPOUND = frozenset(
    {
        *("module", "block", "class_definition", "decorated_definition", "function_definition"),
        *(f"{kind}_statement" for kind in ("if", "for", "while", "try", "with", "match")),
        *(f"{kind}_clause" for kind in ("elif", "else", "except", "finally", "with", "case")),
    }
)
_CATCHES_IMPORT_ERROR = re.compile(r"\b(?:ImportError|ModuleNotFoundError|(?:Base)?Exception)\b|^except\s*:")
_PROBES_FIRST = re.compile(
    r"TYPE_CHECKING|find_spec|VERSION|version_info|PY[23]|(?i:available|installed)|^(?:False|0)$"
)
# Each begins with plain text, which makes a search many times faster than one for their union.
_MAKES_NAMES = (
    *(r"globals\(\)(?<!\wglobals..)", r"vars\(\)(?<!\wvars..)", r"locals\(\)(?:\[|\.update)"),
    *(r"exec\((?<![\w.]exec.)", r"global_enum"),
)
_MAKES_MODULES = (r"sys\.(?:modules(?:\[|\.setdefault|\.update)|meta_path)", r"__path__\s*[+.=]")
WALRUS = re.compile(r"\b(\w+) *:=")


class Timing(IntEnum):
    """When an import runs, from the surest to the least sure."""

    ON_LOAD = auto()
    SOMETIMES = auto()  # In a function or under a condition.
    GUARDED = auto()  # Its failure is expected, or it never runs.


@dataclass(frozen=True, slots=True)
class Import:
    """`import module`, or one name of `from module import ...`. Statements that ask the same are equal."""

    module: tuple[str, ...]
    level: int  # The number of leading dots.
    name: str | None
    line: int = field(compare=False)
    timing: Timing = field(compare=False)

    @property
    def words(self) -> tuple[str, ...]:
        return (*self.module, self.name) if self.name else self.module


@dataclass(frozen=True)
class ModuleFacts:
    imports: tuple[Import, ...]
    defined: frozenset[str]  # Top-level names that the module makes itself.
    imported: frozenset[str]  # Top-level names that it takes from elsewhere.
    origins: Mapping[str, str]  # The dotted name behind each name that an import binds, at any depth.
    makes_names: bool  # It may hold names that its text does not show.
    makes_modules: bool  # It may provide submodules that have no file.
    edits_search_path: bool

    @property
    def names(self) -> frozenset[str]:
        return self.defined | self.imported

    @property
    def holds_tests(self) -> bool:
        uses_a_runner = any(statement.words[0] in {"pytest", "unittest"} for statement in self.imports)
        return uses_a_runner and any(name.startswith(("test_", "Test")) for name in self.defined)

    @property
    def star_imports(self) -> list[Import]:
        return [statement for statement in self.imports if statement.name == "*"]


def read_facts(text: str) -> ModuleFacts:
    root = parse(text)
    imports: list[Import] = []
    defined = {*ALWAYS_DEFINED, *(WALRUS.findall(text) if ":=" in text else ())}
    imported: set[str] = set()
    origins = {}
    for node, timing, is_top_level in _statements(root):
        if node.type in IMPORTS:
            for statement, bound_name in imports_in(node, timing):
                imports.append(statement)
                if statement.name or bound_name != statement.module[0]:
                    origins[bound_name] = "." * statement.level + ".".join(statement.words)
                if is_top_level:
                    imported.add(bound_name)
        elif is_top_level or node.type == "global_statement":
            defined.update(_bound_names(node))

    makes_modules = any(re.search(pattern, text) for pattern in _MAKES_MODULES)
    return ModuleFacts(
        imports=tuple(sorted(imports, key=lambda statement: statement.line)),
        defined=frozenset(defined),
        imported=frozenset(imported),
        origins=origins,
        makes_names=(
            makes_modules
            or root.has_error
            or "__getattr__" in defined | imported
            or any(re.search(pattern, text) for pattern in _MAKES_NAMES)
        ),
        makes_modules=makes_modules,
        edits_search_path="sys.path" in text,
    )


def _statements(root: Node) -> Iterator[tuple[Node, Timing, bool]]:
    """Each statement and clause that matters, when it runs, and whether it binds top-level names."""
    pending = [(root, Timing.ON_LOAD, True)]
    while pending:
        node, timing, is_top_level = pending.pop()
        yield node, timing, is_top_level
        if node.type in COMPOUND and (is_top_level or _reaches_out(node)):
            inner_timing = max(timing, _timing_inside(node))
            stays_top_level = is_top_level and node.type not in {"function_definition", "class_definition"}
            pending += ((child, inner_timing, stays_top_level) for child in node.named_children)


def _reaches_out(node: Node) -> bool:
    text = node.text or b""
    return b"import" in text or b"global" in text


def _timing_inside(node: Node) -> Timing:
    match node.type:
        case "try_statement":
            handlers = (child for child in node.named_children if child.type == "except_clause")
            is_guarded = any(_CATCHES_IMPORT_ERROR.search(header_of(handler)) for handler in handlers)
            return Timing.GUARDED if is_guarded else Timing.ON_LOAD
        case "with_statement":
            return Timing.GUARDED if _CATCHES_IMPORT_ERROR.search(header_of(node)) else Timing.ON_LOAD
        case "if_statement":
            condition = text_of(node.child_by_field_name("condition"))
            return Timing.GUARDED if _PROBES_FIRST.search(condition) else Timing.SOMETIMES
        case "function_definition" | "except_clause" | "match_statement":
            return Timing.SOMETIMES
    return Timing.ON_LOAD


def header_of(node: Node) -> str:
    """A compound statement or a clause, without its body."""
    return " ".join(text_of(child) for child in node.children if child.type not in {"block", "comment"})


def imports_in(node: Node, timing: Timing) -> Iterator[tuple[Import, str]]:
    """Each thing that a statement imports, with the name that it binds."""
    if node.has_error:
        return
    origin = "".join(text_of(node.child_by_field_name("module_name")).replace("\\", "").split())
    level = len(origin) - len(origin.lstrip("."))
    module = tuple(part for part in origin.split(".") if part)
    stars = [child for child in node.named_children if child.type == "wildcard_import"]
    for item in node.children_by_field_name("name") + stars:
        name = "".join(text_of(item.child_by_field_name("name") or item).split())
        bound_name = text_of(item.child_by_field_name("alias")) or name.partition(".")[0]
        line = item.start_point.row + 1
        if origin:
            yield Import(module, level, name, line, timing), bound_name
        else:
            yield Import(tuple(name.split(".")), 0, None, line, timing), bound_name


def _bound_names(node: Node) -> Iterator[str]:
    """Errs towards too many, since a name wrongly thought missing is a false alarm."""
    for target in _targets(node):
        if target:
            yield from (text_of(part) for part in descendants(target) if part.type == "identifier")


def _targets(node: Node) -> Iterator[Node | None]:
    match node.type:
        case "function_definition" | "class_definition":
            yield node.child_by_field_name("name")
        case "for_statement" | "type_alias_statement":
            yield node.child_by_field_name("left")
        case "global_statement" | "case_pattern" | "with_item":
            yield node
        case "expression_statement":
            value: Node | None = node.named_child(0)
            while value and value.type == "assignment":  # `a = b = 1` nests to the right.
                yield value.child_by_field_name("left")
                value = value.child_by_field_name("right")
