"""Follows a name through imports and base classes to its definition. None always means "not sure"."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from posixpath import join

from reviewhub.analysis.python.bindings import DOTTED, Binding, Class, Function, Value
from reviewhub.analysis.python.facts import Import
from reviewhub.analysis.python.resolver import Resolver

_LONGEST_CHAIN = 40
_PLAIN_BASES = frozenset(
    {"object", "abc.ABC", "typing.Generic", "typing.Protocol", "typing.NamedTuple", "metaclass=abc.ABCMeta"}
)


@dataclass(frozen=True)
class ModuleRef:
    stem: str


@dataclass(frozen=True)
class FunctionRef:
    path: str
    function: Function


@dataclass(frozen=True)
class ClassRef:
    path: str
    name: str
    definition: Class = field(compare=False)


@dataclass(frozen=True)
class Receiver:
    """An instance, or the `cls` or `super()` of a method."""

    owner: ClassRef
    is_instance: bool = True
    is_exact: bool = False  # If not, it may be of a subclass.
    after: ClassRef | None = None  # For `super()`, the class at which the search for a method starts late.


@dataclass(frozen=True)
class MemberRef:
    receiver: Receiver
    name: str


Target = ModuleRef | FunctionRef | ClassRef | Receiver | MemberRef | None
Lineage = Sequence[ClassRef | None]  # None for a base that is not the project's own.


class Linker:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self._globals: dict[tuple[str, str], Target] = {}
        self._lineages: dict[ClassRef, Lineage] = {}
        self._depth = 0

    def dotted(self, path: str, dotted: str) -> Target:
        """What a dotted name means at the top level of a file."""
        first, *rest = dotted.split(".")
        return self.attributes(self._global(path, first), rest)

    def attributes(self, target: Target, names: Sequence[str]) -> Target:
        for name in names:
            match target:
                case ModuleRef(stem):
                    target = self._in_module(stem, name)
                case ClassRef():
                    target = MemberRef(Receiver(target, is_instance=False, is_exact=True), name)
                case Receiver():
                    target = MemberRef(target, name)
                case _:
                    return None
        return target

    def follow(self, path: str, binding: Binding) -> Target:
        match binding:
            case Function():
                return FunctionRef(path, binding)
            case Class():
                return ClassRef(path, binding.name, binding)
            case Value(dotted, is_called):
                target = self.dotted(path, dotted)
                return self.instance_of(target) if is_called else target
            case Import() if (stem := self.resolver.sure_stem(path, binding)) is not None:
                if binding.name and self.resolver.tree.file_of(stem) == path:
                    return self._submodule(stem, binding.name)
                return self._in_module(stem, binding.name) if binding.name else ModuleRef(stem)
        return None

    def instance_of(self, target: Target) -> Receiver | None:
        if isinstance(target, ClassRef) and self.builds_plainly(target):
            return Receiver(target, is_exact=True)
        return None

    def builds_plainly(self, owner: ClassRef) -> bool:
        """Whether calling the class does no more than make one and pass the arguments to `__init__`."""
        return not any(
            {"__new__", "__init_subclass__"} & each.definition.members.keys()
            or any(
                base.startswith("metaclass=") or base.endswith(("Enum", "Flag"))
                for base in self._special_bases(each)
            )
            for each in filter(None, self.lineage(owner))
        )

    def lineage(self, owner: ClassRef) -> Lineage:
        """The classes in which Python looks for a method, in its order."""
        if owner not in self._lineages:
            self._lineages[owner] = (owner, None)  # What a circle or an endless chain of bases gets.
            if self._depth < _LONGEST_CHAIN:
                self._depth += 1
                ancestors = [
                    each for base in self._bases(owner) for each in (self.lineage(base) if base else [None])
                ]
                self._depth -= 1
                # A shared base comes after all that derive from it, and one unknown base hides the rest.
                last = {each: index for index, each in enumerate(ancestors)}
                kept = (each for index, each in enumerate(ancestors) if not each or last[each] == index)
                self._lineages[owner] = tuple(dict.fromkeys([owner, *kept]))
        return self._lineages[owner]

    def full_name(self, path: str, expression: str) -> str:
        """`functools.cache` for `cache`, after its import. Arguments and subscripts are dropped."""
        name = DOTTED.match(expression)
        first, dot, rest = (name[0] if name else "").partition(".")
        module = self.resolver.module_at(path)
        origin = module.facts.origins.get(first, first) if module else first
        return origin.replace("typing_extensions.", "typing.") + dot + rest

    def _bases(self, owner: ClassRef) -> list[ClassRef | None]:
        names = (base.partition("[")[0] for base in owner.definition.bases)
        targets = (
            self.dotted(owner.path, name) if DOTTED.fullmatch(name) else None
            for name in names
            if self.full_name(owner.path, name) not in _PLAIN_BASES and ("=" not in name or "(" in name)
        )
        return [target if isinstance(target, ClassRef) else None for target in targets]

    def _special_bases(self, owner: ClassRef) -> set[str]:
        parts = (base.rpartition("=") for base in owner.definition.bases)
        return {key + sign + self.full_name(owner.path, name) for key, sign, name in parts} - _PLAIN_BASES

    def _global(self, path: str, name: str) -> Target:
        if (path, name) not in self._globals:
            self._globals[path, name] = None
            if self._depth < _LONGEST_CHAIN:
                self._depth += 1
                self._globals[path, name] = self._look_up(path, name)
                self._depth -= 1
        return self._globals[path, name]

    def _look_up(self, path: str, name: str) -> Target:
        if (module := self.resolver.module_at(path)) is None:
            return None
        own = module.bindings.get(name)
        targets = {self.follow(path, own)} if name in module.bindings else set()
        for star in module.facts.star_imports:
            if star.line > getattr(own, "line", 0) and not name.startswith("_"):
                stem = self.resolver.sure_stem(path, star)
                file = None if stem is None else self.resolver.tree.file_of(stem)
                if file is None:
                    return None
                if self.resolver.offers(stem or "", name, path):
                    targets.add(self._global(file, name))
        return targets.pop() if len(targets) == 1 else None

    def _in_module(self, stem: str, name: str) -> Target:
        file = self.resolver.tree.file_of(stem)
        module = self.resolver.module_at(file) if file else None
        is_bound = module is not None and name in module.facts.names
        submodule = None if is_bound else self._submodule(stem, name)
        return submodule or (self._global(file, name) if file else None)

    def _submodule(self, stem: str, name: str) -> ModuleRef | None:
        location = self.resolver.tree.locate(stem, (name,))
        return None if location.rest or location.is_opaque else ModuleRef(join(stem, name))
