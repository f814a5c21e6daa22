"""Sets a tool's results against a diff, to learn which lie on the lines that it adds or edits."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property

from reviewhub.analysis.placing import ShownLines
from reviewhub.analysis.report import Place
from reviewhub.analysis.uploads import paths
from reviewhub.analysis.uploads.values import Result, Span, ToolRun

_LONGEST_PLACE = 200  # In lines. Each result may span a whole file.


class Whereabouts(IntEnum):
    """A result with several places counts under the first that applies."""

    IN_DIFF = auto()
    IN_OMITTED_FILE = auto()
    ELSEWHERE = auto()
    OUTSIDE_REPOSITORY = auto()
    NOWHERE = auto()


@dataclass(frozen=True)
class Changed:
    """A changed file that the head still has."""

    path: str
    old_path: str  # Only a renamed file has one.
    patch: str
    is_new: bool = False
    is_omitted: bool = False

    def place(self, span: Span) -> Place | None:
        """At the first added line of the span. A result on a whole file counts only if the file is new."""
        if not span.line:
            return self._shown.place(1) if self.is_new else None
        position = bisect_left(self._added, span.line)
        if position == len(self._added) or self._added[position] > span.end_line:
            return None
        line = self._added[position]
        return self._shown.place(line, min(span.end_line, line + _LONGEST_PLACE))

    @cached_property
    def _shown(self) -> ShownLines:
        return ShownLines(self.path, self.patch, self.old_path)

    @cached_property
    def _added(self) -> list[int]:
        return sorted(self._shown.added)


class Selection:
    def __init__(self, run: ToolRun, files: Iterable[Changed], base_paths: Set[str]) -> None:
        self._files = {file.path: file for file in files}
        known = base_paths | self._files.keys()
        written = {span.path for result in run.results for span in result.spans}
        roots = [run.root] if run.root else paths.likely_roots(written, known)
        self.root = roots[0] if roots else ""
        self._paths = {path: paths.within(self.root, path) for path in written}
        is_matched = any(path in known for path in self._paths.values())

        self.is_root_in_doubt = len(roots) > 1
        self.stray_path = "" if is_matched else min(written, default="")  # Only if all are.
        self.omitted_paths: set[str] = set()
        self.shown: list[tuple[Result, list[Place]]] = []
        self.counts = Counter(map(self._take, run.results))

    def _take(self, result: Result) -> Whereabouts:
        places, found = [], {Whereabouts.NOWHERE}
        for span in result.spans:
            path = self._paths[span.path]
            file = self._files.get(path or "")
            if path is None or self.stray_path:
                found.add(Whereabouts.OUTSIDE_REPOSITORY)
            elif file and file.is_omitted:
                found.add(Whereabouts.IN_OMITTED_FILE)
                self.omitted_paths.add(path)
            elif file and (place := file.place(span)):
                found.add(Whereabouts.IN_DIFF)
                places.append(place)
            else:
                found.add(Whereabouts.ELSEWHERE)
        if places:
            self.shown.append((result, places))
        return min(found)
