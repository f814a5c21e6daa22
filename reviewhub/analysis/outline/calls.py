"""Works out how a test would call a definition, and how it would get an instance of a class."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from reviewhub.analysis.outline.body import Body
from reviewhub.analysis.outline.collaborators import collaborators_of, held_collaborators
from reviewhub.analysis.outline.definitions import Definition, defined_in, is_async, marks_of
from reviewhub.analysis.outline.errors import errors_of
from reviewhub.analysis.outline.parameters import PROPERTIES, fields_of, is_record, parameters_of
from reviewhub.analysis.outline.surface import Surface
from reviewhub.analysis.outline.usage import Access, Call, Constructor, Returns
from reviewhub.analysis.outline.values import SymbolKind
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.syntax import text_of
from reviewhub.analysis.wording import count, listing

_MOST_PARAMETERS = 60
_MOST_ERRORS = 10
_MOST_ATTRIBUTES = 3
_MOST_COLLABORATORS = 8
_CONTEXTS = {"contextmanager": Returns.CONTEXT, "asynccontextmanager": Returns.ASYNC_CONTEXT}
_KNOWN_DECORATORS = frozenset(
    {
        *PROPERTIES,
        *_CONTEXTS,
        *("staticmethod", "classmethod", "setter", "override", "final", "abstractmethod"),
        *("cache", "lru_cache", "no_grad", "inference_mode"),
    }
)
_SETS_ATTRIBUTE = re.compile(r"self\.(\w+)(?::[^=]+)? ?= ")
_ENUM = re.compile(r"(?:enum\.)?(?:Int|Str)?(?:Enum|Flag)")
_BARE_BASE = re.compile(
    r"(?:\w+\.)*(?:ABC|BaseModel|BaseSettings|Generic|Module|NamedTuple|Struct|TypedDict)|.*=.*"
)


def calls_of(head: Surface, definition: Definition) -> Iterator[Call]:
    if definition.kind is SymbolKind.CLASS:
        yield constructor_of(head, definition).call
        if call := definition.special_method("__call__"):
            yield _call(head, definition, call, Access.CALL_INSTANCE)
        return
    marks = marks_of(definition.node)
    if not definition.owner or marks & {"staticmethod", "classmethod"}:
        yield _call(head, definition, definition.node, Access.DIRECT)
    else:
        yield _call(head, definition, definition.node, Access.GET if marks & PROPERTIES else Access.METHOD)
        setters = (each for each in definition.versions if "setter" in marks_of(each))
        yield from (_call(head, definition, setter, Access.SET) for setter in list(setters)[:1])


def constructor_of(head: Surface, definition: Definition) -> Constructor:
    ancestry = head.ancestry(definition)
    lineage = list(filter(None, ancestry))
    bases = [base.partition("[")[0] for each in lineage for base in nodes.bases_of(each.node)]
    module, name = head.home_of(definition), definition.name
    if any(map(_ENUM.fullmatch, bases)):
        return Constructor(
            module=module, name=name, call=Call(access=Access.CONSTRUCT), attributes=("value",), is_enum=True
        )
    own = {each.own_name for each in lineage}
    foreign = [
        base for base in bases if base.rpartition(".")[2] not in own and not _BARE_BASE.fullmatch(base)
    ]
    is_mapping = any(base.endswith("TypedDict") for base in bases)
    return Constructor(
        module=module,
        name=name,
        call=_construction(head, lineage, foreign if None in ancestry else []),
        attributes=() if is_mapping else _attributes(definition)[:_MOST_ATTRIBUTES],
        abstract_methods=_abstract_methods(lineage)[:_MOST_PARAMETERS],
    )


def _construction(head: Surface, lineage: Sequence[Definition], foreign_bases: Sequence[str]) -> Call:
    call = Call(access=Access.CONSTRUCT)
    for index, each in enumerate(lineage):
        if init := each.special_method("__init__") or each.special_method("__new__"):
            call = _call(head, each, init, Access.CONSTRUCT)
            return replace(call, errors=()) if index else call  # A base's errors are for its own tests.
        if is_record(each.node):
            if check := lineage[0].special_method("__post_init__"):
                call = _call(head, lineage[0], check, Access.CONSTRUCT)
            # Unlike those of a dataclass, the subclasses of a model need no mark of their own.
            is_marked = "dataclass" in marks_of(each.node)
            records = [one for one in lineage if not is_marked or is_record(one.node)]
            fields = {field.name: field for one in reversed(records) for field in fields_of(one.node)}
            call = _bounded(replace(call, parameters=tuple(fields.values())))
            break
    remark = f"It may take more arguments, from {listing(foreign_bases)}."
    return replace(call, remarks=(*call.remarks, remark)) if foreign_bases else call


def _attributes(definition: Definition) -> tuple[str, ...]:
    if init := definition.special_method("__init__"):
        names = (match[1] for each in nodes.body_of(init) if (match := _SETS_ATTRIBUTE.match(text_of(each))))
    else:
        names = (field.name for field in fields_of(definition.node) if is_record(definition.node))
    return tuple(name for name in dict.fromkeys(names) if not name.startswith("_"))


def _abstract_methods(lineage: Sequence[Definition]) -> tuple[str, ...]:
    latest = {nodes.name_of(member): member for each in reversed(lineage) for member in defined_in(each.node)}
    return tuple(name for name, member in latest.items() if "abstractmethod" in marks_of(member))


def _call(head: Surface, definition: Definition, function: Node, access: Access) -> Call:
    body = Body(function, definition.source, head)
    marks = marks_of(function)
    is_bound = definition.kind is not SymbolKind.FUNCTION and "staticmethod" not in marks
    returns = _returns(function, body)
    results = (value for each in body.find("return_statement") for value in nodes.children(each))
    call = Call(
        access=access,
        returns=returns,
        has_result=returns not in {Returns.VALUE, Returns.COROUTINE}
        or any(value.type != "none" for value in results),
        parameters=tuple(parameters_of(function, is_bound=is_bound)),
        errors=tuple(errors_of(body)),
        collaborators=tuple(collaborators_of(body)),
        remarks=tuple(_remarks(body, access)),
    )
    return _bounded(call)


def _remarks(body: Body, access: Access) -> Iterator[str]:
    unknown = [
        each
        for each in nodes.decorators_of(body.function)
        if each.rpartition(".")[2] not in _KNOWN_DECORATORS
    ]
    if unknown:
        yield f"{listing(f'@{each}' for each in unknown)} may change how it is called."
    if access is not Access.CONSTRUCT and (held := held_collaborators(body)):
        yield f"It calls {listing(held, most=_MOST_COLLABORATORS)}, which you can mock on the instance."


def _returns(function: Node, body: Body) -> Returns:
    if marks := marks_of(function) & _CONTEXTS.keys():
        return _CONTEXTS[min(marks)]
    if body.find("yield"):
        return Returns.ASYNC_GENERATOR if is_async(function) else Returns.GENERATOR
    return Returns.COROUTINE if is_async(function) else Returns.VALUE


def _bounded(call: Call) -> Call:
    excess = {
        "more parameter": len(call.parameters) - _MOST_PARAMETERS,
        "more error": len(call.errors) - _MOST_ERRORS,
        "more mock point": len(call.collaborators) - _MOST_COLLABORATORS,
    }
    remarks = (f"Left out: {count(number, noun)}." for noun, number in excess.items() if number > 0)
    return replace(
        call,
        parameters=call.parameters[:_MOST_PARAMETERS],
        errors=call.errors[:_MOST_ERRORS],
        collaborators=call.collaborators[:_MOST_COLLABORATORS],
        remarks=(*call.remarks, *remarks),
    )
