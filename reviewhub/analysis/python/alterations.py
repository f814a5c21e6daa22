"""Finds the functions, methods and classes that may refuse a call which they used to take."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from reviewhub.analysis.python.bindings import Binding
from reviewhub.analysis.python.callees import callee_of
from reviewhub.analysis.python.facts import Import
from reviewhub.analysis.python.families import Families
from reviewhub.analysis.python.linker import ClassRef, Linker, MemberRef, Receiver, Target
from reviewhub.analysis.python.resolver import module_of
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile


@dataclass
class Altered:
    """The names under which they are called."""

    everywhere: set[str] = field(default_factory=set)
    by_path: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # Imported anew there.


def altered_names(
    scope: Scope, files: Iterable[ChangedFile], base: Callable[[], Linker], head: Linker, families: Families
) -> Altered:
    altered, classes = Altered(), []
    for file in files:
        for name, before in _rebound(file):
            scope.seconds_left()
            if (new := head.dotted(file.path, name)) is None:
                continue
            old = base().dotted(file.diff.base_path, name)
            is_private_import = isinstance(before, Import) and not file.path.endswith("__init__.py")
            names = altered.by_path[file.path] if is_private_import else altered.everywhere
            if _narrows(base(), old, head, new):
                names.add(name)
                if isinstance(new, ClassRef):
                    names |= {"__init__", "cls"}
                    classes += [] if is_private_import else [new]
            if isinstance(old, ClassRef) and isinstance(new, ClassRef):
                names.update(_narrowed_methods(base(), old, head, new))
    altered.everywhere |= {subclass.name for subclass in families.subclasses(classes)}
    return altered


def _rebound(file: ChangedFile) -> Iterator[tuple[str, Binding]]:
    if file.base and file.head:
        before, after = module_of(file.base).bindings, module_of(file.head).bindings
        for name, binding in after.items():
            if name in before and binding and binding != before[name]:
                yield name, before[name]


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
