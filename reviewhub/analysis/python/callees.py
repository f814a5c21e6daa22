"""The parameters behind a function, method or class of the project. None always means "not sure"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from reviewhub.analysis.python.bindings import Field, Function
from reviewhub.analysis.python.linker import (
    ClassRef,
    FunctionRef,
    Lineage,
    Linker,
    MemberRef,
    Receiver,
    Target,
)
from reviewhub.analysis.python.signatures import Parameter, Signature, read_signature

_DATACLASS = "dataclasses.dataclass"
# Decorators known to leave the parameters as they are.
_TRANSPARENT = frozenset(
    {
        *("abc.abstractmethod", "classmethod", "staticmethod", _DATACLASS),
        *("contextlib.asynccontextmanager", "contextlib.contextmanager"),
        *("functools.cache", "functools.lru_cache", "functools.total_ordering"),
        *("torch.inference_mode", "torch.no_grad"),
        *("typing.final", "typing.override", "typing.runtime_checkable"),
    }
)
_OPTION = re.compile(r"\b(init|kw_only|default|default_factory)\s*=\s*(\w*)")


@dataclass(frozen=True)
class Callee:
    name: str  # `function`, `Class.method`, or `Class` for a constructor.
    path: str
    line: int
    signature: Signature  # As the caller sees it, so without a `self` that Python supplies.


def callee_of(linker: Linker, target: Target) -> Callee | None:
    match target:
        case FunctionRef(path, function) if _is_undisguised(linker, path, function.decorators):
            return Callee(function.name, path, function.line, read_signature(function.parameters))
        case ClassRef():
            return callee_of(linker, Receiver(target, is_instance=False, is_exact=True))
        case Receiver(is_instance=True):
            return _member(linker, target, "__call__")
        case Receiver(owner) if linker.builds_plainly(owner):
            return _member(linker, replace(target, is_instance=True), "__init__") or _bare(linker, owner)
        case MemberRef(receiver, name):
            return _member(linker, receiver, name)
    return None


def _member(linker: Linker, receiver: Receiver, name: str) -> Callee | None:
    lineage = linker.lineage(receiver.owner)
    start = lineage.index(receiver.after) + 1 if receiver.after and receiver.after in lineage else 0
    for owner in lineage[start:]:
        if owner is None:
            return None
        # A decorator may swap a class for something else, but its own methods still get their `self`.
        is_exposed = receiver.is_exact or name == "__init__"
        if is_exposed and not _is_undisguised(linker, owner.path, owner.definition.decorators):
            return None
        if name in owner.definition.members:
            return _method(linker, owner, owner.definition.members[name], receiver.is_instance)
        if name == "__init__" and (options := _record_options(linker, owner)) is not None:
            return None if "init" in options else _record(linker, owner)
    return None


def _method(linker: Linker, owner: ClassRef, function: Function | None, on_instance: bool) -> Callee | None:
    if function is None or not _is_undisguised(linker, owner.path, function.decorators):
        return None
    is_for_class = "classmethod" in function.decorators or function.name in {
        "__init_subclass__",
        "__class_getitem__",
    }
    is_static = "staticmethod" in function.decorators or function.name == "__new__"
    whole = read_signature(function.parameters)
    signature = whole.bound() if is_for_class or (on_instance and not is_static) else whole
    name = owner.name if function.name == "__init__" else f"{owner.name}.{function.name}"
    return Callee(name, owner.path, function.line, signature) if signature else None


def _bare(linker: Linker, owner: ClassRef) -> Callee | None:
    """A class that has only the constructor of `object`."""
    is_bare = all(
        each
        and "__init__" not in each.definition.members
        and _is_undisguised(linker, each.path, each.definition.decorators)
        and _record_options(linker, each) is None
        for each in linker.lineage(owner)
    )
    return Callee(owner.name, owner.path, owner.definition.line, Signature()) if is_bare else None


def _record_options(linker: Linker, owner: ClassRef) -> dict[str, str] | None:
    """None unless it is a dataclass or a named tuple."""
    for text in (*owner.definition.decorators, *owner.definition.bases):
        if linker.full_name(owner.path, text) in {_DATACLASS, "typing.NamedTuple"}:
            return dict(_OPTION.findall(text))
    return None


def _record(linker: Linker, owner: ClassRef) -> Callee | None:
    lineage = linker.lineage(owner)
    fields: dict[str, Parameter | None] = {}
    for each in reversed(lineage):
        if each is None or not _is_undisguised(linker, each.path, each.definition.decorators):
            return None
        if (options := _record_options(linker, each)) is None:
            continue
        if each.definition.fields is None:
            return None
        for field in each.definition.fields:
            if field.annotation.endswith("KW_ONLY"):
                options["kw_only"] = "True"
            else:
                fields[field.name] = _parameter(linker, each, field, options.get("kw_only", "False"), lineage)
    parameters = sorted(filter(None, fields.values()), key=lambda parameter: not parameter.by_position)
    return Callee(owner.name, owner.path, owner.definition.line, Signature(tuple(parameters)))


def _parameter(
    linker: Linker, owner: ClassRef, field: Field, kw_only: str, lineage: Lineage
) -> Parameter | None:
    is_described = linker.full_name(owner.path, field.value) == "dataclasses.field"
    options = dict(_OPTION.findall(field.value)) if is_described else {}
    if "ClassVar" in field.annotation or options.get("init") == "False":
        return None
    if is_described:
        has_default = "**" in field.value or bool({"default", "default_factory"} & options.keys())
    else:
        has_default = any(field.name in each.definition.members for each in filter(None, lineage))
    return Parameter(field.name, not has_default, by_position=options.get("kw_only", kw_only) != "True")


def _is_undisguised(linker: Linker, path: str, decorators: Iterable[str]) -> bool:
    return all(linker.full_name(path, decorator) in _TRANSPARENT for decorator in decorators)
