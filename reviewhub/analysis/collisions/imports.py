"""What a change starts to import, and what it makes unimportable, under keys that meet."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from posixpath import join, split

from reviewhub.analysis import paths
from reviewhub.analysis.collisions.values import Loss, Need
from reviewhub.analysis.python.attributes import dotted_uses
from reviewhub.analysis.python.build import Build
from reviewhub.analysis.python.facts import ALWAYS_DEFINED, Import, Timing
from reviewhub.analysis.python.modules import stem_of
from reviewhub.analysis.python.resolver import Gap, Resolver, facts_of
from reviewhub.analysis.python.trees import Trees
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source


def needs_of(scope: Scope) -> Iterator[Need]:
    trees = scope.shared(Trees)
    for file, head in scope.written():
        if not file.path.endswith(".py") or paths.is_fixture(file.path):
            continue
        before = _imports_in(file.base) if file.base and file.base.path.endswith(".py") else []
        now = _imports_in(head)
        more = Counter(now) - Counter(before)
        new = {statement: statement for statement in now if statement in more}
        for statement in new:
            yield from _need(trees.head, head.path, statement)
        for use in _new_uses(trees, file, head):
            if use not in now:
                yield from (replace(need, is_attribute=True) for need in _need(trees.head, head.path, use))


def losses_of(scope: Scope) -> Iterator[Loss]:
    trees = scope.shared(Trees)
    for file in scope.files:
        if file.base and file.base.path.endswith(".py"):
            scope.seconds_left()
            yield from _lost_names(trees, file.base, file.head)
    if gone := {stem_of(path) for path in scope.gone_paths if path.endswith(".py")}:
        for stem in sorted(gone | (trees.base.tree.folders - trees.head.tree.folders)):
            yield from _lost_module(scope, stem)


def asks_for(source: Source, statement: Import) -> bool:
    """Whether a file imports this or uses it, with no guard."""
    uses = ((use.level, use.words[: len(statement.words)]) for use in dotted_uses(source))
    return statement in _imports_in(source) or (statement.level, statement.words) in uses


def _imports_in(source: Source) -> list[Import]:
    return [
        each for each in facts_of(source).imports if each.timing is not Timing.GUARDED and _may_be_own(each)
    ]


def _may_be_own(statement: Import) -> bool:
    return bool(statement.level) or statement.module[0] not in sys.stdlib_module_names


def _new_uses(trees: Trees, file: ChangedFile, head: Source) -> list[Import]:
    uses = filter(_may_be_own, dotted_uses(head, lines=file.added_lines))
    return list(dict.fromkeys(filter(None, (_as_import(trees.head, head.path, use) for use in uses))))


def _as_import(resolver: Resolver, path: str, use: Import) -> Import | None:
    """Cuts `package.module.Class.method` down to the name that it takes from a module."""
    words = use.words
    if not (start := resolver.sure_start(path, use)):
        return None
    depth = min(len(words) - len(resolver.tree.locate(start[0], words).rest), len(words) - 1)
    return replace(use, module=words[:depth], name=words[depth])


def _need(resolver: Resolver, path: str, statement: Import) -> Iterator[Need]:
    if not (start := resolver.sure_start(path, statement)):
        if not statement.level and not resolver.has_module(statement.module[:1]):
            # A library, unless the base branch has lost a module of that name.
            yield Need(path, statement, keys=())
        return
    root, parts = start
    stem, name = join(root, *parts), statement.name
    if name in (None, "*"):
        yield Need(path, statement, keys=(f"module {stem}",))
    else:
        far = sorted(f"name {each} {name}" for each in resolver.stems_behind(stem))
        yield Need(path, statement, keys=(f"module {stem}", f"name {stem} {name}"), far_keys=tuple(far))


def _lost_names(trees: Trees, base: Source, head: Source | None) -> Iterator[Loss]:
    before, stem = facts_of(base), stem_of(base.path)
    after = facts_of(head) if head and head.path == base.path else None
    names = set(before.names.difference(after.names if after else ()))
    for star in set(before.star_imports).difference(after.star_imports if after else ()):
        names |= trees.base.names_behind(base.path, star)
    if names and _exists(trees.head, stem):
        module = trees.base.tree.dotted_name(stem)
        for name in sorted(names):
            if name.isidentifier() and name not in ALWAYS_DEFINED and not trees.head.offers(stem, name, ""):
                yield Loss(f"name {stem} {name}", Gap(module, name, base.path, is_certain=True))


def _lost_module(scope: Scope, stem: str) -> Iterator[Loss]:
    trees = scope.shared(Trees)
    folder, leaf = split(stem)
    gap = Gap(trees.base.tree.dotted_name(stem), None, stem, is_certain=True)
    packages = map(trees.head.module_at, trees.head.tree.packages_holding(folder))
    if (
        not trees.head.tree.locate(folder, (leaf,)).rest
        or any(package is None or package.facts.makes_modules for package in packages)
        or scope.shared(Build).supplies(gap, was_committed=True)
    ):
        return
    yield Loss(f"module {stem}", gap)
    if not trees.head.offers(folder, leaf, ""):
        yield Loss(f"name {folder} {leaf}", gap)


def _exists(resolver: Resolver, stem: str) -> bool:
    """As a module whose names can be known."""
    folder, leaf = split(stem)
    location = resolver.tree.locate(folder, (leaf,))
    return not location.rest and not location.is_opaque
