"""The parameters of a function or a class, as its caller sees them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from reviewhub.analysis.outline.definitions import marks_of
from reviewhub.analysis.outline.quoting import one_line
from reviewhub.analysis.outline.usage import Parameter, Passing
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.syntax import text_of

PROPERTIES = frozenset({"property", "cached_property"})
_RECORD_DECORATORS = frozenset({"dataclass", "define", "frozen"})
_RECORD_BASE = re.compile(r"(?:\w+\.)*(?:NamedTuple|TypedDict|BaseModel|BaseSettings|Struct)\b")
_NO_FIELD = re.compile(r"\b(?:ClassVar|KW_ONLY)\b")


def parameters_of(function: Node, *, is_bound: bool) -> list[Parameter]:
    found: list[Parameter] = []
    for node in nodes.children(nodes.field(function, "parameters")):
        if node.type == "positional_separator":
            found = [replace(each, passing=Passing.POSITION) for each in found]
        elif node.type != "keyword_separator":
            name = one_line(node.named_children[0] if "parameter" in node.type else node)
            annotation, default = (one_line(nodes.field(node, part)) for part in ("type", "value"))
            passing = Passing.REST if name.startswith("*") else Passing.KEYWORD
            if is_bound and name.startswith("__") and not name.endswith("__"):  # Python renames it.
                found = [replace(each, passing=Passing.POSITION) for each in found]
                passing = Passing.POSITION
            found.append(Parameter(name, passing, annotation, default))
    return found[1:] if is_bound and found and found[0].passing is not Passing.REST else found


def is_record(node: Node) -> bool:
    """A class whose constructor is made from its fields."""
    return bool(marks_of(node) & _RECORD_DECORATORS) or any(map(_RECORD_BASE.match, nodes.bases_of(node)))


def fields_of(record: Node) -> Iterator[Parameter]:
    is_total = "total=False" not in nodes.bases_of(record)
    for statement in nodes.body_of(record):
        assignment = statement.named_children[0] if statement.type == "expression_statement" else None
        name, annotation, value = (nodes.field(assignment, part) for part in ("left", "type", "right"))
        options = value if value and nodes.method_of(value).lower() == "field" else None
        is_withheld = options and text_of(nodes.keyword_of(options, "init")) == "False"
        if annotation and not (is_withheld or _NO_FIELD.search(text_of(annotation))):
            default = _default_in(options) if options else one_line(value)
            is_optional = not is_total or "NotRequired[" in text_of(annotation)
            yield Parameter(
                one_line(name), Passing.KEYWORD, one_line(annotation), default or "…" * is_optional
            )


def _default_in(field: Node) -> str:
    if factory := nodes.keyword_of(field, "default_factory") or nodes.keyword_of(field, "factory"):
        return one_line(nodes.field(factory, "body")) or f"{one_line(factory)}()"
    default = nodes.keyword_of(field, "default") or next(iter(nodes.arguments_of(field)), None)
    return "" if text_of(default) == "..." else one_line(default)
