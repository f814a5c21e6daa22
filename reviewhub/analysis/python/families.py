"""Finds the subclasses of a class, reading only the files that name one of the family."""

from collections.abc import Iterable, Iterator

from reviewhub.analysis.python.bindings import Class
from reviewhub.analysis.python.linker import ClassRef, Linker
from reviewhub.analysis.python.resolver import module_of
from reviewhub.analysis.scope import Scope


class Families:
    """Of the head."""

    def __init__(self, scope: Scope, linker: Linker) -> None:
        self._scope = scope
        self._linker = linker
        self._searched: set[str] = set()
        self._seen: dict[ClassRef, None] = {}

    def subclasses(self, ancestors: Iterable[ClassRef]) -> list[ClassRef]:
        """At any remove."""
        roots = set(ancestors)
        found: list[ClassRef] = []
        while True:
            names = {each.name for each in (*roots, *found)} - self._searched
            self._searched |= names
            self._seen |= dict.fromkeys(self._derived_near(names))
            known = len(found)
            found = [each for each in self._seen if not roots.isdisjoint(self._linker.lineage(each)[1:])]
            if len(found) == known:
                return found

    def _derived_near(self, names: set[str]) -> Iterator[ClassRef]:
        changed = (file.head for file in self._scope.files if file.head and file.path.endswith(".py"))
        for source in (*changed, *self._scope.bystanders(names, suffixes=(".py",))):
            self._scope.seconds_left()
            if "class " in source.text and any(name in source.text for name in names):
                for binding in module_of(source).bindings.values():
                    if isinstance(binding, Class) and binding.bases:
                        yield ClassRef(source.path, binding.name, binding)
