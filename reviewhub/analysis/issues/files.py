"""Which of a repository's files an issue names, in tracebacks, links, paths and module names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from reviewhub.analysis.issues.failures import failures_in
from reviewhub.analysis.issues.prose import lines_of, prose_of

MOST_FILES = 6
# Further out, every traceback passes through the same entry points.
INNERMOST_FILES = 2

_LINK = re.compile(r"https?://\S+?/blob/([^\s#?)>]+)")
_NAME = re.compile(r"[\w./-]+")
_INSTALLED = re.compile(r".*/(?:site|dist)-packages/")


class FileFinder:
    """Make one for many issues."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._by_name[path.rpartition("/")[2]].append(path)

    def named_in(self, title: str, body: str) -> list[str]:
        """The most telling first."""
        lines = lines_of(body)
        frames = (frame for failure in failures_in(lines)[:1] for frame in failure.frames)
        raising = _distinct(self._from_frame(frame.path) for frame in frames)[:INNERMOST_FILES]
        linked = (self._ending(path) for line in lines for path in _LINK.findall(line))
        names = (name.strip("./") for line in (title, *prose_of(lines)) for name in _NAME.findall(line))
        written = (self._from_prose(name) for name in names if "." in name)
        return _distinct([*raising, *linked, *written])[:MOST_FILES]

    def _from_frame(self, path: str) -> str | None:
        """A library's `utils.py` is not ours, so its folders must agree too."""
        if installed := _INSTALLED.match(path):
            inside = path[installed.end() :]
            return self._ending_in(inside) if "/" in inside else None
        found = self._ending(path)
        return found if found and ("/" in found or found == path) else None

    def _from_prose(self, name: str) -> str | None:
        found = (self._ending_in(path) for path in (name, *_module_paths(name)))
        return next(filter(None, found), None) or ("/" in name and self._from_frame(name)) or None

    def _ending(self, path: str) -> str | None:
        """The longest of our paths that it ends with."""
        known = self._by_name.get(path.rpartition("/")[2], ())
        return max((each for each in known if f"/{path}".endswith(f"/{each}")), key=len, default=None)

    def _ending_in(self, tail: str) -> str | None:
        """That very path, or else the only one that ends so."""
        known = [
            each for each in self._by_name.get(tail.rpartition("/")[2], ()) if f"/{each}".endswith(f"/{tail}")
        ]
        return tail if tail in known else known[0] if len(known) == 1 else None


def _module_paths(name: str) -> Iterator[str]:
    """`pkg.cache.Pool.free` may lie in `pkg/cache.py`."""
    parts = name.split(".")[:10] if "/" not in name else []
    for length in range(len(parts), 1, -1):
        folder = "/".join(parts[:length])
        yield from (f"{folder}.py", f"{folder}/__init__.py")


def _distinct(paths: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, paths)))
