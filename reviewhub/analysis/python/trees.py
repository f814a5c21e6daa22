"""The project's modules before and after a change."""

from functools import cached_property

from reviewhub.analysis.python.facts import read_facts
from reviewhub.analysis.python.modules import module_names
from reviewhub.analysis.python.resolver import Resolver, facts_of
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source

_NOTHING = read_facts("")


class Trees:
    """Get it through `Scope.shared`. A tree is listed only once something is asked of it."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    @cached_property
    def base(self) -> Resolver:
        return Resolver(self._scope, self._scope.base_tree)

    @cached_property
    def head(self) -> Resolver:
        return Resolver(self._scope, self._scope.head_tree)

    @cached_property
    def lost_words(self) -> set[str]:
        """An import that worked in the base and fails in the head mentions one of these."""
        gone = self._scope.gone_paths
        words = module_names(path for path in gone if path.endswith(".py"))
        if gone:
            words |= module_names(self.base.tree.folders - self.head.tree.folders)
        for file in self._scope.files:
            self._scope.seconds_left()
            if file.base and file.base.path.endswith(".py"):
                words |= self._words_lost_from(file.base, file.head)
        return words

    def _words_lost_from(self, base: Source, head: Source | None) -> set[str]:
        is_package = base.path.endswith("__init__.py")
        after = facts_of(head) if head and head.path == base.path else _NOTHING
        if after is _NOTHING and not is_package:
            return set()  # Its importers spell out its name; `from . import x` never names a package.
        before = facts_of(base)
        lost = set(before.names - after.names)
        lost_stars = set(before.star_imports).difference(after.star_imports)
        for star in lost_stars:
            lost |= self.base.names_behind(base.path, star)
        # A dropped `import os` would match half the tree, so the module's own name stands in for those.
        common = set() if is_package else lost - before.defined
        is_vague = common or lost_stars or before.makes_names > after.makes_names
        return (lost - common) | (module_names([base.path]) if is_vague else set())
