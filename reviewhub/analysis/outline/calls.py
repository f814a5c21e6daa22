"""Works out how a test would call a definition, and how it would get an instance of a class."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from reviewhub.analysis.outline.body import Body
from reviewhub.analysis.outline.definitions import Definition, defined_in, is_async, marks_of
from reviewhub.analysis.outline.parameters import PROPERTIES, fields_of, is_record, parameters_of
from reviewhub.analysis.outline.quoting import clipped
from reviewhub.analysis.outline.surface import Surface
from reviewhub.analysis.outline.usage import Access, Call, Constructor, Returns
from reviewhub.analysis.outline.values import SymbolKind
from reviewhub.analysis.python import nodes
from reviewhub.analysis.wording import count, listing

_MOST_PARAMETERS = 60
_MOST_ERRORS = 10
_MOST_COLLABORATORS = 8
_CONTEXTS = {"contextmanager": Returns.CONTEXT, "asynccontextmanager": Returns.ASYNC_CONTEXT}
_KNOWN_DECORATORS = frozenset(
    {
        *(*PROPERTIES, *_CONTEXTS, "staticmethod", "classmethod", "setter", "override", "final"),
        *("cache", "lru_cache", "no_grad", "inference_mode"),
    }
)
_ENUM = re.compile(r"(?:enum\.)?(?:Int|Str)?(?:Enum|Flag)")
_BARE_BASE = re.compile(r"(?:\w+\.)*(?:BaseModel|BaseSettings|Module|NamedTuple|Struct|TypedDict)|.*=.*")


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
    ancestors = head.ancestors(definition.source.path, definition.name)
    known = (head.definition_at(each.path, each.name) for each in ancestors if each)
    lineage = [definition, *filter(None, known)]
    bases = [base for each in lineage for base in nodes.bases_of(each.node)]
    own = {each.own_name for each in lineage}
    foreign = [
        base for base in bases if base.rpartition(".")[2] not in own and not _BARE_BASE.fullmatch(base)
    ]
    return Constructor(
        module=head.home_of(definition),
        name=definition.name,
        call=_construction(head, lineage, foreign if None in ancestors else []),
        abstract_methods=_abstract_methods(lineage)[:_MOST_PARAMETERS],
        is_enum=any(map(_ENUM.fullmatch, bases)),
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
    remark = f"It may take more arguments, from {listing(clipped(base, 80) for base in foreign_bases)}."
    return replace(call, remarks=(*call.remarks, remark)) if foreign_bases else call


def _abstract_methods(lineage: Sequence[Definition]) -> tuple[str, ...]:
    latest = {nodes.name_of(member): member for each in reversed(lineage) for member in defined_in(each.node)}
    return tuple(name for name, member in latest.items() if "abstractmethod" in marks_of(member))


def _call(head: Surface, definition: Definition, function: Node, access: Access) -> Call:
    body = Body(function, definition.source, head.module_name(definition.source.path))
    marks = marks_of(function)
    is_bound = definition.kind is not SymbolKind.FUNCTION and "staticmethod" not in marks
    returns = _returns(function, body)
    results = (each for each in body.nodes if each.type == "return_statement")
    wrappers = [clipped(f"@{mark}", 80) for mark in sorted(marks - _KNOWN_DECORATORS)]
    call = Call(
        access=access,
        returns=returns,
        has_result=returns not in {Returns.VALUE, Returns.COROUTINE}
        or any(value.type != "none" for each in results for value in nodes.children(each)),
        parameters=tuple(parameters_of(function, is_bound=is_bound)),
        errors=tuple(body.errors()),
        collaborators=tuple(body.collaborators()),
        remarks=(f"{listing(wrappers)} may change how it is called.",) if wrappers else (),
    )
    return _bounded(call)


def _returns(function: Node, body: Body) -> Returns:
    if marks := marks_of(function) & _CONTEXTS.keys():
        return _CONTEXTS[min(marks)]
    if any(each.type == "yield" for each in body.nodes):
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
