"""Finds the functions, methods and classes that may refuse a call which they used to take."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from reviewhub.analysis.python.bindings import Binding, Bindings, Class, Function
from reviewhub.analysis.python.callees import callee_of
from reviewhub.analysis.python.facts import Import
from reviewhub.analysis.python.families import Families
from reviewhub.analysis.python.linker import ClassRef, Linker, MemberRef, Receiver, Target
from reviewhub.analysis.python.resolver import module_of
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile

ANY_CONSTRUCTOR = frozenset({"__init__", "cls"})  # Other names than its class's by which one is called.


@dataclass
class Altered:
    """The names under which they are called."""

    everywhere: set[str] = field(default_factory=set)
    by_path: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # Imported anew there.


def altered_names(
    scope: Scope, files: Iterable[ChangedFile], base: Callable[[], Linker], head: Linker, families: Families
) -> Altered:
    altered, classes = Altered(), []
    for name, before, old_path, path in _rebound(files):
        scope.seconds_left()
        if (new := head.dotted(path, name)) is None:
            continue
        old = base().dotted(old_path, name)
        is_private_import = isinstance(before, Import) and not path.endswith("__init__.py")
        names = altered.by_path[path] if is_private_import else altered.everywhere
        if _narrows(base(), old, head, new):
            names.add(name)
            if isinstance(new, ClassRef):
                names |= ANY_CONSTRUCTOR
                classes += [] if is_private_import else [new]
        if isinstance(old, ClassRef) and isinstance(new, ClassRef):
            names.update(_narrowed_methods(base(), old, head, new))
    altered.everywhere |= {subclass.name for subclass in families.subclasses(classes)}
    return altered


def _rebound(files: Iterable[ChangedFile]) -> Iterator[tuple[str, Binding, str, str]]:
    """Each name that now stands for something else, with its old binding, its old path and its new one."""
    left: dict[str, tuple[Binding, str]] = {}
    arrived = []
    for file in files:
        before, after = (module_of(side).bindings if side else {} for side in (file.base, file.head))
        for name in before.keys() & after.keys():
            if after[name] and after[name] != before[name]:
                yield name, before[name], file.diff.base_path, file.path
        left |= {name: (before[name], file.diff.base_path) for name in _defined(before) - after.keys()}
        arrived += [(name, file.path) for name in _defined(after) - before.keys()]
    # What moves to another file may still reach its callers through a star import.
    yield from ((name, *left[name], path) for name, path in arrived if name in left)


def _defined(bindings: Bindings) -> set[str]:
    return {name for name, binding in bindings.items() if isinstance(binding, Function | Class)}


def _narrowed_methods(base: Linker, old: ClassRef, head: Linker, new: ClassRef) -> Iterator[str]:
    before, after = old.definition.members, new.definition.members
    names = {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}
    if old.definition.bases != new.definition.bases:
        names |= {name for each in filter(None, head.lineage(new)) for name in each.definition.members}
    for name in names - {"__init__"}:
        earlier = MemberRef(Receiver(old), name)
        was_there = any(name in each.definition.members for each in filter(None, base.lineage(old)))
        if was_there and _narrows(base, earlier, head, MemberRef(Receiver(new), name)):
            yield name


def _narrows(base: Linker, old: Target, head: Linker, new: Target) -> bool:
    if (after := callee_of(head, new)) is None:
        return False
    before = callee_of(base, old)
    return before is None or not after.signature.covers(before.signature)
