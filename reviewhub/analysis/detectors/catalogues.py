"""Finds folders of like modules, such as tasks or locales, that a project does not test one by one."""

import re
from collections import defaultdict
from posixpath import basename, dirname, splitext

from reviewhub.analysis import paths
from reviewhub.analysis.scope import Scope

_FEWEST_ENTRIES = 10
_TESTED_SHARE = 0.1
_TEST_AFFIX = re.compile(r"^test_|_tests?$")


def joins_an_untested_catalogue(path: str, scope: Scope) -> bool:
    """A new module among many that have no test of their own, in a project that does write tests."""
    return path not in scope.base_tree and dirname(path) in scope.shared(_untested_catalogues)


def _untested_catalogues(scope: Scope) -> set[str]:
    modules = [path for path in scope.base_tree if path.endswith(".py")]
    tests = [path for path in modules if paths.holds_tests(path)]
    if len(tests) < _FEWEST_ENTRIES:
        return set()
    tested = {_TEST_AFFIX.sub("", part) for path in tests for part in splitext(path)[0].split("/")}
    entries = defaultdict(list)
    for path in modules:
        if not basename(path).startswith("__"):
            entries[dirname(path)].append(basename(path).removesuffix(".py").lstrip("_"))
    return {
        folder
        for folder, names in entries.items()
        if len(names) >= _FEWEST_ENTRIES
        and sum(name in tested for name in names) < len(names) * _TESTED_SHARE
        if not _is_a_top_package(folder, scope)
    }


def _is_a_top_package(folder: str, scope: Scope) -> bool:
    """Its modules are the program itself, whose tests are often named after features."""
    return not folder or (
        f"{folder}/__init__.py" in scope.base_tree
        and not any(f"{above}/__init__.py" in scope.base_tree for above in paths.folders_above(folder))
    )
