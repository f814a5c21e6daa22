"""The names and paths in a change by which an item could be recognised."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from posixpath import splitext

from reviewhub.analysis.outline.values import Edit, Symbol, SymbolKind
from reviewhub.analysis.roadmap.kinds import Kind, kind_of_file
from reviewhub.analysis.roadmap.words import keys_of
from reviewhub.analysis.roadmap.work import Work
from reviewhub.git.diff import FileStatus

_FILE_VERBS = {FileStatus.ADDED: "adds", FileStatus.DELETED: "removes", FileStatus.RENAMED: "moves"}
_SYMBOL_VERBS = {Edit.ADDED: "adds", Edit.REMOVED: "removes", Edit.RENAMED: "renames"}


@dataclass(frozen=True, eq=False)
class Trace:
    kind: Kind
    verb: str
    name: str
    path: str
    keys: frozenset[str]
    symbol: Symbol | None = None

    @property
    def is_decisive(self) -> bool:
        """Any change may edit a thing, but few add, remove or rework it."""
        return self.verb in ("adds", "removes", "reworks")

    @property
    def is_method(self) -> bool:
        return self.symbol is not None and self.symbol.kind is SymbolKind.METHOD


def traces_of(work: Work) -> Iterator[Trace]:
    files = work.files or {}
    reworked = _reworked_classes(work.outline.symbols)
    for symbol in work.outline.symbols:
        keys = frozenset(keys_of(symbol.name.rpartition(".")[2]))
        kind = Kind.REMOVAL if symbol.edit is Edit.REMOVED else kind_of_file(symbol.path)
        verb = "reworks" if symbol.full_name in reworked else _SYMBOL_VERBS.get(symbol.edit, "edits")
        yield Trace(kind, verb, symbol.name, symbol.path, keys, symbol)
        for test in symbol.tests:
            if files.get(test, FileStatus.DELETED) is not FileStatus.DELETED:
                yield Trace(Kind.TESTS, _FILE_VERBS.get(files[test], "edits"), test, test, keys)
    for path, status in files.items():
        kind = Kind.REMOVAL if status is FileStatus.DELETED else kind_of_file(path)
        yield Trace(kind, _FILE_VERBS.get(status, "edits"), path, path, _keys_of_path(path))


def _reworked_classes(symbols: Sequence[Symbol]) -> set[str]:
    """Those with a new constructor and several new methods, as when a placeholder is filled in."""
    added = Counter(each.full_name.rpartition(".")[0] for each in symbols if each.edit is Edit.ADDED)
    return {
        each.full_name for each in symbols if each.edit is Edit.NEW_SIGNATURE and added[each.full_name] > 1
    }


def _keys_of_path(path: str) -> frozenset[str]:
    """The words of its name and its folder, and each stretch of it that an item could quote."""
    parts = path.lower().split("/")
    ends = range(len(parts) + 1)
    stretches = {"/" + "/".join(parts[start:end]) for end in ends for start in range(end)}
    # The top folder is mostly the project's name, which tells nothing.
    *folders, name = splitext(path)[0].split("/")
    words = [] if name == "__init__" else [*folders[1:][-1:], name]
    return frozenset(stretches.union(*map(keys_of, words)))
