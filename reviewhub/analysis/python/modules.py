"""Finds a project's own modules in a tree, much as Python would."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from posixpath import basename, dirname, join

from reviewhub.analysis.paths import folders_above
from reviewhub.git.tree import Entry

# Whatever else can stand for a module. We cannot read what names these hold.
_OPAQUE_SUFFIX = re.compile(r"\.(?:pyi|pyx|pyc|pyd|so|c|cc|cpp|cu|rs|py\.in|[\w-]+\.(?:so|pyd))\Z")
_PROJECT_FILES = frozenset({"pyproject.toml", "setup.py", "setup.cfg"})
_SOURCE_FOLDERS = ("src", "python", "lib")


@dataclass(frozen=True)
class Location:
    """How far a dotted name could be followed from a folder."""

    stem: str  # The last module reached, as a path with no suffix.
    rest: tuple[str, ...]  # The parts that were not found there.
    is_opaque: bool = False  # A compiled module, a link or a submodule lies on the way.


class ModuleTree:
    """Answers from paths alone, without reading any file."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self.entries = entries
        self._files: dict[str, str] = {}  # By stem. A package's file is its `__init__.py`.
        self._opaque: set[str] = set()
        self._projects = {""}
        for path, entry in entries.items():
            self._index(path, entry)
        parents = {stem.rpartition("/")[0] for stem in (*self._files, *self._opaque)} - {""}
        self.folders = parents | {folder for parent in parents for folder in folders_above(parent)}
        self._roots: dict[tuple[str, bool], list[str]] = {}

    def file_of(self, stem: str) -> str | None:
        """None for a namespace package, which is only a folder."""
        return self._files.get(stem)

    def packages_holding(self, stem: str) -> list[str]:
        """The `__init__.py` of `stem` and of each folder above it, where there is one."""
        candidates = (join(folder, "__init__.py") for folder in (stem, *folders_above(stem)))
        return [path for path in candidates if path in self.entries]

    def roots_holding(self, name: str, *, inside_packages: bool) -> list[str]:
        """Every folder that would make `import name` work if it were on the search path."""
        if (name, inside_packages) not in self._roots:
            self._roots[name, inside_packages] = [
                root
                for root in sorted(self._holders.get(name, []))
                if inside_packages or self.is_project_root(root) or not self.packages_holding(root)
            ]
        return self._roots[name, inside_packages]

    def is_project_root(self, folder: str) -> bool:
        """Whether the folder is surely on the search path when the project runs."""
        return folder in self._projects or (
            basename(folder) in _SOURCE_FOLDERS and dirname(folder) in self._projects
        )

    def dotted_name(self, stem: str) -> str:
        """The module's name as seen from the nearest project root."""
        roots = (folder for folder in folders_above(stem) if self.is_project_root(folder))
        root = next((folder for folder in roots if folder not in self._files), "")
        return stem.removeprefix(root).lstrip("/").replace("/", ".")

    def locate(self, folder: str, parts: tuple[str, ...]) -> Location:
        stem = folder
        for index, part in enumerate(parts):
            child = join(stem, part)
            if child in self._opaque and child not in self._files:
                return Location(child, (), is_opaque=True)
            if child not in self._files and child not in self.folders:
                return Location(stem, parts[index:])
            stem = child
        return Location(stem, ())

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        holders = defaultdict(list)
        for stem in self._files.keys() | self._opaque | self.folders:
            folder, _, name = stem.rpartition("/")
            holders[name].append(folder)
        return holders

    def _index(self, path: str, entry: Entry) -> None:
        folder, _, name = path.rpartition("/")
        if not entry.is_regular_file:
            self._opaque.add(stem_of(path))
        elif name == "__init__.py":
            self._files[folder] = path  # A package wins over a module of the same name.
        elif name.endswith(".py"):
            self._files.setdefault(path[:-3], path)
        elif suffix := _OPAQUE_SUFFIX.search(name):
            self._opaque.add(path.removesuffix(suffix[0]).removesuffix("/__init__"))
        if name in _PROJECT_FILES:
            self._projects.add(folder)


def stem_of(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__")


def module_names(paths: Iterable[str]) -> set[str]:
    """The word by which an import would mention each path."""
    return {name for path in paths if (name := basename(stem_of(path))).isidentifier()}
