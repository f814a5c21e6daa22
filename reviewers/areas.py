"""Finds the areas that a pull request touches, with the evidence."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from pathspec import PathSpec

from reviewers.area_names import AreaNames
from reviewers.models import Area
from reviewers.routing.changes import SWEEPING_FILES

MOST_AREAS = 6
# One stray file in a wide change does not put it in an area.
LEAST_SHARE_OF_FILES = 0.15
# A botched rebase brings in other people's files, and then a bot adds a label for each of their areas.
LEAST_SHARE_WHEN_SWEEPING = 0.6
MOST_LABELS = 3

# [Tag], `tag:` and `fix(tag):`
_TAG = re.compile(r"\[([^\[\]]+)\]|^\w+\(([^()]+)\)!?:|^([\w./-]+):\s")
_LABEL_PART = re.compile(r"[/:]|^(?:area|component|module|topic)[-_ ]", re.IGNORECASE)


@dataclass(frozen=True)
class Subject:
    """What routing knows of a pull request or an issue."""

    title: str
    paths: Sequence[str]
    labels: Sequence[str] = ()
    earlier_areas: Collection[int] = ()
    verb: str = "changes"  # What it does to its paths. An issue only names them.

    @property
    def is_sweeping(self) -> bool:
        return len(self.paths) > SWEEPING_FILES


@dataclass(frozen=True)
class AreaMatch:
    area: Area
    evidence: str
    strength: float


class AreaMatcher:
    """Make one for many pull requests: it remembers each path's areas."""

    def __init__(self, areas: Iterable[Area]) -> None:
        areas = list(areas)
        self._names = AreaNames(areas)
        self._tagged = _by_text((tag.strip("[]"), area) for area in areas for tag in area.title_tags)
        self._labelled = _by_text((label, area) for area in areas for label in area.labels)
        self._patterns = [
            (area, PathSpec.from_lines("gitignore", area.paths, backend="re2"))
            for area in areas
            if area.paths
        ]
        self.areas_of = cache(self._find_areas_of)

    def match(self, subject: Subject) -> list[AreaMatch]:
        """Strongest first."""
        best: dict[str, AreaMatch] = {}
        for match in (*self._by_labels(subject), *self._by_title(subject.title), *self._by_paths(subject)):
            best.setdefault(match.area.slug, match)
        return sorted(best.values(), key=lambda match: (-match.strength, match.area.slug))[:MOST_AREAS]

    def _by_labels(self, subject: Subject) -> Iterator[AreaMatch]:
        named = {label: areas for label in subject.labels if (areas := self._areas_of_label(label))}
        if len(named) > MOST_LABELS:
            return
        for label, areas in named.items():
            for area in areas:
                if not subject.is_sweeping or area.pk in subject.earlier_areas:
                    yield AreaMatch(area, f"it has the label {label}", 1.0)

    def _areas_of_label(self, label: str) -> list[Area]:
        named = (area for part in _LABEL_PART.split(label) for area in self._names.called(part))
        return [*self._labelled.get(label.casefold(), ()), *named]

    def _by_title(self, title: str) -> Iterator[AreaMatch]:
        tags = ("".join(groups) for groups in _TAG.findall(title))
        parts = [part.strip() for tag in tags for part in (tag, *re.split(r"[/,]", tag))]
        for tag in parts:
            for area in self._tagged.get(tag.casefold(), ()):
                yield AreaMatch(area, f"the title has the tag [{tag}]", 1.0)
        for area, name in self._names.mentioned_in(title):
            yield AreaMatch(area, f"the title names {'it' if name == area.name else name}", 1.0)
        for tag in parts:
            for area in self._names.called(tag):
                yield AreaMatch(area, f"the title has the tag [{tag}]", 1.0)

    def _by_paths(self, subject: Subject) -> Iterator[AreaMatch]:
        areas: dict[str, Area] = {}
        paths = defaultdict(list)
        for path in subject.paths:
            areas |= self.areas_of(path)
            for slug in self.areas_of(path):
                paths[slug].append(path)
        for slug, area in areas.items():
            if (share := len(paths[slug]) / len(subject.paths)) >= _least_share(subject, area):
                telling = min(paths[slug], key=lambda path: "test" in path)
                yield AreaMatch(area, f"it {subject.verb} {telling}", 0.4 + 0.5 * share)

    def _find_areas_of(self, path: str) -> dict[str, Area]:
        *folders, file = path.split("/")
        areas = [
            *(area for area, patterns in self._patterns if patterns.match_file(path)),
            *(area for area, _ in self._names.mentioned_in(path)),
            *(area for name in (*folders, file.partition(".")[0]) for area in self._names.called(name)),
        ]
        return {area.slug: area for area in areas}


def _least_share(subject: Subject, area: Area) -> float:
    if not subject.is_sweeping:
        return LEAST_SHARE_OF_FILES
    return 0 if area.pk in subject.earlier_areas else LEAST_SHARE_WHEN_SWEEPING


def _by_text(pairs: Iterable[tuple[str, Area]]) -> dict[str, list[Area]]:
    areas = defaultdict(list)
    for text, area in pairs:
        areas[text.casefold()].append(area)
    return areas
