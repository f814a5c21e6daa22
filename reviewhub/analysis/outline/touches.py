"""Finds the test files that touch a definition: they import it, from anywhere, and use it."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from reviewhub.analysis import mentions, paths
from reviewhub.analysis.outline.definitions import Definition
from reviewhub.analysis.outline.surface import Surface
from reviewhub.analysis.outline.uses import Uses, uses_in
from reviewhub.analysis.python.facts import Import
from reviewhub.analysis.python.linker import ClassRef, FunctionRef, ModuleRef
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source

_FILES_AT_ONCE = 200


@dataclass(frozen=True)
class _Reach:
    """A test's use of a top-level name of the project."""

    path: str
    name: str
    members: frozenset[str]  # Those that the test may be taking from it.
    is_class: bool = False
    is_lazy: bool = False  # `path` is a package that hands it on in a way that cannot be followed.


def tests_touching(scope: Scope, head: Surface, wanted: Sequence[Definition]) -> dict[Definition, list[str]]:
    by_word = defaultdict(list)
    for each in wanted:
        top = each.name.partition(".")[0]
        for word in {top, each.own_name, *head.aliases(each.source.path, top)}:
            by_word[word].append(each)
    found = defaultdict(list)
    for test in _tests_mentioning(scope, set(by_word)):
        scope.seconds_left()
        uses = uses_in(test)
        words = uses.members.union(
            *(name.split(".") for name in uses.names),
            *(statement.words for statements in uses.imports.values() for statement in statements),
        )
        candidates = {each for word in words & by_word.keys() for each in by_word[word]}
        reaches = set(_reaches(head, test.path, uses)) if candidates else set()
        for each in candidates:
            if any(_touches(head, reach, each) for reach in reaches):
                found[each].append(test.path)
    return {each: sorted(tests) for each, tests in found.items()}


def _tests_mentioning(scope: Scope, words: set[str]) -> Iterator[Source]:
    change = scope.change
    tests = {path: entry for path, entry in scope.head_tree.items() if paths.holds_tests(path)}
    chosen = [diff.path for diff in change.files if diff.new and diff.path in tests]
    if change.repo:
        untouched = {path: tests[path] for path in tests.keys() - chosen}
        commit = change.head or change.base
        chosen += mentions.search(change.repo, commit, untouched, words, (".py",), scope.seconds_left)
    for start in range(0, len(chosen), _FILES_AT_ONCE):
        yield from scope.read({path: tests[path] for path in chosen[start : start + _FILES_AT_ONCE]}).values()


def _reaches(head: Surface, test: str, uses: Uses) -> Iterator[_Reach]:
    for dotted in uses.names:
        first, *rest = dotted.split(".")
        starred = (replace(star, name=first) for star in uses.imports.get("*", ()))
        # Calling a network layer runs its `forward`.
        members = uses.members | {"forward"} if dotted in uses.called_instances else uses.members
        for statement in uses.imports.get(first) or starred:
            yield from _follow(head, test, statement, rest, members)


def _follow(
    head: Surface, test: str, statement: Import, attributes: list[str], members: frozenset[str]
) -> Iterator[_Reach]:
    if (stem := _module_of(head, test, statement)) is None:
        return
    names = [statement.name, *attributes] if statement.name else attributes
    for index, name in enumerate(names):
        target = head.linker.attributes(ModuleRef(stem), [name])
        if isinstance(target, ModuleRef):
            stem = target.stem
            continue
        members = members.union(names[index + 1 :])
        if isinstance(target, ClassRef):
            yield _Reach(target.path, target.name, members, is_class=True)
        elif isinstance(target, FunctionRef):
            yield _Reach(target.path, target.function.name, members)
        elif path := head.tree.file_of(stem):
            yield _Reach(path, name, members, is_lazy=path.endswith("/__init__.py"))
        return


def _module_of(head: Surface, test: str, statement: Import) -> str | None:
    """A test may also import from a folder that only the runner's settings put on the search path."""
    stem = head.linker.resolver.sure_stem(test, statement)
    if stem is not None or statement.level or statement.module[0] in sys.stdlib_module_names:
        return stem
    roots = head.tree.roots_holding(statement.module[0], inside_packages=False)
    found = [at.stem for root in roots if not (at := head.tree.locate(root, statement.module)).rest]
    return found[0] if len(found) == 1 else None


def _touches(head: Surface, reach: _Reach, definition: Definition) -> bool:
    path = definition.source.path
    top, *members = definition.name.split(".")
    if not reach.members.issuperset(members):
        return False
    is_near = reach.path == path or (
        reach.is_lazy and path.startswith(reach.path.removesuffix("__init__.py"))
    )
    if is_near and reach.name == top:
        return True
    if not members:
        return False
    if reach.is_class:
        return _provider(head, reach, members[0]) == (path, top)
    # An instance may come from a function or a variable of its own module.
    return reach.path == path and _classes_with(head, path, members[0]) == [top]


def _provider(head: Surface, subclass: _Reach, member: str) -> tuple[str, str] | None:
    """The class from which another gets one of its members."""
    lineage = filter(None, head.lineage(subclass.path, subclass.name))
    return next(((each.path, each.name) for each in lineage if member in each.definition.members), None)


def _classes_with(head: Surface, path: str, member: str) -> list[str]:
    module = head.linker.resolver.module_at(path)
    bindings = module.bindings.items() if module else ()
    return [name for name, binding in bindings if member in getattr(binding, "members", ())]
