"""Finds the areas that a pull request touches, with the evidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from pathspec import PathSpec

from reviewers import words
from reviewers.models import Area

MOST_AREAS = 4
# One stray file in a wide change does not put it in an area.
LEAST_SHARE_OF_FILES = 0.15


@dataclass(frozen=True)
class Subject:
    """What routing knows of a pull request."""

    title: str
    paths: Sequence[str]
    labels: Sequence[str] = ()

    @cached_property
    def path_words(self) -> dict[str, frozenset[str]]:
        return {path: words.stems(path) for path in self.paths}


@dataclass(frozen=True)
class AreaMatch:
    area: Area
    evidence: str
    strength: float


class AreaMatcher:
    def __init__(self, areas: Iterable[Area]) -> None:
        self._tests = [_AreaTest(area) for area in areas]

    def match(self, subject: Subject) -> list[AreaMatch]:
        matches = (match for test in self._tests if (match := test.match(subject)))
        return sorted(matches, key=lambda match: (-match.strength, match.area.slug))[:MOST_AREAS]


class _AreaTest:
    def __init__(self, area: Area) -> None:
        self.area = area
        self.terms = [term for name in (area.name, *area.spellings) if (term := words.stems(name))]
        self.patterns = PathSpec.from_lines("gitignore", area.paths, backend="re2")
        self.labels = {label.lower() for label in area.labels}
        self.tags = [f"[{tag.lower()}]" for tag in area.title_tags]

    def match(self, subject: Subject) -> AreaMatch | None:
        for label in subject.labels:
            if label.lower() in self.labels or self._is_named_by(words.stems(label)):
                return AreaMatch(self.area, f"it has the label {label}", 1.0)
        is_tagged = any(tag in subject.title.lower() for tag in self.tags)
        if is_tagged or self._is_named_by(words.stems(subject.title)):
            return AreaMatch(self.area, "the title names it", 1.0)
        paths = [
            path
            for path, path_words in subject.path_words.items()
            if self._is_named_by(path_words) or self.patterns.match_file(path)
        ]
        if paths and (share := len(paths) / len(subject.paths)) >= LEAST_SHARE_OF_FILES:
            return AreaMatch(self.area, f"it changes {paths[0]}", 0.4 + 0.5 * share)
        return None

    def _is_named_by(self, text: frozenset[str]) -> bool:
        # A long name may lose a word from its middle: kv_offload/ is "KV cache offloading".
        return any(term <= text for term in self.terms) or any(ends <= text for ends in self._ends)

    @cached_property
    def _ends(self) -> list[frozenset[str]]:
        names = (name.split() for name in (self.area.name, *self.area.spellings))
        ends = (words.stems(f"{name[0]} {name[-1]}") for name in names if len(name) > 2)
        return [pair for pair in ends if len(pair) > 1]
