"""Sets of paths, written as in `.gitignore`."""

from dataclasses import dataclass
from functools import lru_cache

from pathspec import PathSpec, Pattern


@dataclass(frozen=True)
class PathFilter:
    include: tuple[str, ...] = ()  # Empty means all.
    exclude: tuple[str, ...] = ()

    def __contains__(self, path: str) -> bool:
        is_included = not self.include or matches(self.include, path)
        return is_included and not (self.exclude and matches(self.exclude, path))


def matches(globs: tuple[str, ...], path: str) -> bool:
    return _spec(globs).match_file(path)


@lru_cache(maxsize=512)
def _spec(globs: tuple[str, ...]) -> PathSpec[Pattern]:
    return PathSpec.from_lines("gitignore", globs, backend="re2")
