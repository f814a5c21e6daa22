"""Questions about one node of a syntax tree."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from reviewhub.analysis.python.syntax import DEFINITIONS, descendants, text_of

CONSTANTS = frozenset({"integer", "float", "true", "false", "none", "ellipsis"})
_COLLECTIONS = frozenset({"list", "tuple", "set", "dictionary", "pair"})
_TRANSPARENT = frozenset({"concatenated_string", "parenthesized_expression", "unary_operator"})
BRANCHES = frozenset({"if_statement", "elif_clause", "while_statement", "conditional_expression"})
LOOPS = frozenset({"for_statement", "while_statement"})
FUNCTIONS = frozenset({"function_definition", "lambda"})
EXITS = frozenset({"return_statement", "raise_statement", "continue_statement", "break_statement"})
_DEBUG_FLAG = re.compile(
    r"debug|verbose|trace|profil|sanity|validat|diagnos|isEnabledFor|__main__", re.IGNORECASE
)


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: str
    default: Node | None


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def name_of(definition: Node | None) -> str:
    return text_of(field(definition, "name"))


def children(node: Node | None) -> list[Node]:
    """Without punctuation and comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def first_child(node: Node | None) -> Node | None:
    return next(iter(children(node)), None)


def lines_of(node: Node) -> range:
    return range(node.start_point.row + 1, node.end_point.row + 2)


def inside(node: Node | None, *kinds: str) -> list[Node]:
    """The nodes of these kinds at any depth, in the order of the text."""
    found = [each for each in descendants(node) if each.type in kinds] if node else []
    return sorted(found, key=lambda each: each.start_byte)


def names_in(node: Node | None) -> set[str]:
    """The variables that an expression reads; `a.b` reads `a`."""
    return {
        text_of(name)
        for name in inside(node, "identifier")
        if name not in (field(name.parent, "attribute"), field(name.parent, "name"))
    }


def ancestors(node: Node) -> Iterator[Node]:
    """Innermost first."""
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def function_around(node: Node) -> Node | None:
    return next((each for each in ancestors(node) if each.type == "function_definition"), None)


def definitions_around(node: Node) -> list[Node]:
    """Outermost first, ending with `node` if it is one."""
    return [each for each in (node, *ancestors(node)) if each.type in DEFINITIONS][::-1]


def dotted_name(node: Node) -> str:
    """`Class.method` for anything in that method; empty at the top of a module."""
    return ".".join(map(name_of, definitions_around(node)))


def condition_of(branch: Node) -> Node | None:
    return children(branch)[1] if branch.type == "conditional_expression" else field(branch, "condition")


def is_behind_a_debug_flag(node: Node) -> bool:
    """Under such a condition, or after an early return on one."""
    around = [each for each in ancestors(node) if each.type in BRANCHES]
    exits = (
        statement
        for statement in body_of(function_around(node))
        if statement.type == "if_statement" and statement.end_byte < node.start_byte
        if any(each.type == "return_statement" for each in body_of(statement))
    )
    return any(_DEBUG_FLAG.search(text_of(condition_of(branch))) for branch in (*around, *exits))


def is_parameter(name: Node) -> bool:
    return any(parameter.name == text_of(name) for parameter in parameters_of(function_around(name)))


def holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def is_public(function: Node) -> bool:
    """Reachable from other modules by public names. A constructor is as public as its class."""
    *owners, _ = around = definitions_around(function)
    names = (name for each in around if (name := name_of(each)) not in {"__init__", "__call__"})
    is_local = any(owner.type == "function_definition" for owner in owners)
    return not is_local and not any(name.startswith("_") for name in names)


def bases_of(definition: Node | None) -> list[str]:
    return [text_of(base) for base in children(field(definition, "superclasses"))]


def is_in_a_network_layer(node: Node) -> bool:
    """What a layer is given comes from the model around it, and not from a person."""
    bases = (base for each in definitions_around(node) for base in bases_of(each))
    return name_of(function_around(node)) == "forward" or any(base.endswith("nn.Module") for base in bases)


def body_of(node: Node | None) -> list[Node]:
    """The statements of a definition or clause, without its docstring."""
    block = field(node, "body") or next((each for each in children(node) if each.type == "block"), None)
    return [statement for statement in children(block) if not is_lone_string(statement)]


def docstring_of(definition: Node | None) -> Node | None:
    first = first_child(field(definition, "body"))
    return first if first and is_lone_string(first) else None


def decorators_of(definition: Node) -> list[str]:
    """Each without its `@` and its arguments."""
    parent = definition.parent
    found = children(parent)[:-1] if parent and parent.type == "decorated_definition" else []
    return [text_of(decorator).removeprefix("@").partition("(")[0].strip() for decorator in found]


def parameters_of(function: Node | None) -> list[Parameter]:
    """The named ones, without `self`, `cls`, `*args` and `**kwargs`."""
    parameters = []
    for node in children(field(function, "parameters")):
        name = field(node, "name") or first_child(node) or node
        if "splat" not in node.type and name.type == "identifier" and text_of(name) not in {"self", "cls"}:
            parameters.append(Parameter(text_of(name), text_of(field(node, "type")), field(node, "value")))
    return parameters


def arguments_of(call: Node) -> list[Node]:
    """The positional ones."""
    arguments = children(field(call, "arguments"))
    return [each for each in arguments if each.type not in {"keyword_argument", "dictionary_splat"}]


def keyword_of(call: Node, name: str) -> Node | None:
    keywords = (each for each in children(field(call, "arguments")) if each.type == "keyword_argument")
    return next((field(each, "value") for each in keywords if name_of(each) == name), None)


def method_of(call: Node) -> str:
    """`item` for `x.max().item()`, and `print` for `print()`."""
    callee = field(call, "function")
    return text_of(field(callee, "attribute") or callee)


def string_value(node: Node | None) -> str | None:
    """What stands between the quotes of a string with no placeholder."""
    if (
        node is None
        or node.type != "string"
        or any(part.type == "interpolation" for part in node.named_children)
    ):
        return None
    return string_text(node)


def string_text(string: Node) -> str:
    """What stands between the quotes, placeholders included."""
    return "".join(map(text_of, string.named_children[1:-1]))


def is_literal(node: Node | None) -> bool:
    if node is None:
        return False
    if node.type in _COLLECTIONS | _TRANSPARENT:
        return all(map(is_literal, children(node)))
    return node.type in CONSTANTS or string_value(node) is not None


def values_given_to(name: str, within: Node | None) -> list[Node]:
    """What is assigned to a variable, or what it loops over."""
    bindings = inside(within, "assignment", "for_statement", "for_in_clause")
    return [
        value
        for binding in bindings
        if (value := field(binding, "right")) and _binds(field(binding, "left"), name)
    ]


def _binds(target: Node | None, name: str) -> bool:
    if target and target.type in {"pattern_list", "tuple_pattern", "list_pattern"}:
        return any(_binds(each, name) for each in children(target))
    return text_of(target) == name


def is_lone_string(statement: Node) -> bool:
    parts = children(statement) if statement.type == "expression_statement" else []
    return len(parts) == 1 and parts[0].type in {"string", "concatenated_string"}
