"""The tests that bear on a changed file."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import PurePosixPath

from reviewhub.analysis import mentions, paths
from reviewhub.analysis.model.functions import functions_in
from reviewhub.analysis.model.listing import Listing
from reviewhub.analysis.model.tokens import estimate
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source

_SUFFIXES = (".py", ".cc", ".cpp", ".cu", ".rs")
_MOST_FILES = 3
_MOST_TESTS = 6
_WORD = re.compile(r"\w+")
_COMPOUND = re.compile(r"[a-z]_[a-z]|[a-z][A-Z]")  # Unlike `forward`, such a name means one thing.


def tests_for(scope: Scope, listings: Sequence[Listing]) -> dict[str, list[Source]]:
    """By changed path, the likeliest first. What one file gets does not depend on the others."""
    clues = {
        each.file.path: {name for name in each.names_around() if _COMPOUND.search(name)}
        for each in listings
        if not paths.is_test(each.file.path)
    }
    tests = _candidates(scope, set(map(_stem, clues)), set().union(*clues.values()))
    words = {test.path: set(_WORD.findall(test.text)) for test in tests}

    def best_for(path: str) -> list[Source]:
        scores = {
            test.path: 2 * _is_named_for(test.path, {_stem(path)}) + len(clues[path] & words[test.path])
            for test in tests
        }
        related = (test for test in tests if scores[test.path])
        return sorted(related, key=lambda test: (-scores[test.path], test.path))[:_MOST_FILES]

    return {path: best_for(path) for path in clues}


def excerpts(tests: Sequence[Source], names: Collection[str], room: int, mask: Callable[[str], str]) -> str:
    """The whole functions of `tests` that use the most of `names`, as far as there is room."""
    shown: list[str] = []
    for _, text in sorted(_using(tests, names), key=lambda found: -found[0]):
        if len(shown) < _MOST_TESTS and (size := estimate(masked := mask(text)) + 1) <= room:
            shown.append(masked)
            room -= size
    return "\n".join(shown)


def _using(tests: Sequence[Source], names: Collection[str]) -> Iterator[tuple[int, str]]:
    for test in tests:
        for function in functions_in(test):
            code = "\n".join(f"|{test.line(number)}" for number in function.lines)
            if used := len(set(_WORD.findall(code)).intersection(names) - {"", "__init__"}):
                yield used, f"A test in {test.path!r}:\n{code}"


def _candidates(scope: Scope, stems: set[str], names: set[str]) -> list[Source]:
    change = scope.change
    found = [file.head for file in scope.files if file.head and _is_test(file.path) and not file.is_fragment]
    if change.repo and stems:
        others = {path: entry for path, entry in change.untouched_files().items() if _is_test(path)}
        commit = change.head or change.base
        wanted = mentions.search(change.repo, commit, others, names, _SUFFIXES, scope.seconds_left)
        wanted += (path for path in others if _is_named_for(path, stems))
        found += scope.read({path: others[path] for path in wanted}, may_be_data=True).values()
    return found


def _is_test(path: str) -> bool:
    is_ours = not paths.is_fixture(path) and not paths.is_vendored_or_generated(path)
    return path.endswith(_SUFFIXES) and paths.is_test(path) and is_ours


def _is_named_for(test: str, stems: Collection[str]) -> bool:
    return _stem(test).removeprefix("test_").removesuffix("_test") in stems


def _stem(path: str) -> str:
    file = PurePosixPath(path)
    return file.parent.name if file.stem in {"__init__", "mod"} else file.stem
