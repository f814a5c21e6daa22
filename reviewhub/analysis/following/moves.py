"""Takes findings from an earlier head to where their lines are now."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from reviewhub.analysis.change import Change
from reviewhub.analysis.findings import Masks, excerpt_of
from reviewhub.analysis.following.renames import Renames, renamed_definitions
from reviewhub.analysis.following.tracing import Tracer
from reviewhub.analysis.following.versions import Versions
from reviewhub.analysis.report import Finding, Place, Trail
from reviewhub.analysis.source import Source
from reviewhub.git import tree
from reviewhub.git.diff import diff_commits
from reviewhub.git.repo import Repo
from reviewhub.git.tree import Entry
from reviewhub.limits import Limits


@dataclass(frozen=True)
class Moves:
    """What a push did to some files. Once made, it needs no git. With no arguments, nothing has moved."""

    files: Sequence[Versions] = ()
    renames: Renames = field(default_factory=Renames)
    gone: Collection[str] = ()  # Old paths.
    unreadable: Mapping[str, str] = field(default_factory=dict)  # Binary or too large: old path to new.
    masks: Masks = field(default_factory=Masks)
    is_exact: bool = True
    _moved: dict[Place, tuple[Place, bool]] = field(default_factory=dict, init=False)

    @classmethod
    def between(
        cls, repo: Repo, old_head: str, change: Change, findings: Iterable[Finding], limits: Limits
    ) -> Self:
        """Passes over the files that only a rebase has touched."""
        wanted = change.touched_paths() | {place.path for each in findings for place in each.places}
        diffs = diff_commits(repo, old_head, change.head, limits, only=wanted)
        unreadable = {diff.base_path: diff.path for diff in diffs if diff.is_binary or diff.is_omitted}
        legible = [diff for diff in diffs if diff.base_path not in unreadable]
        old = _read(repo, {diff.base_path: diff.old for diff in legible}, limits)
        new = _read(repo, {diff.path: diff.new for diff in legible}, limits)
        files = [Versions.from_patch(old[diff.base_path], new[diff.path], diff.patch) for diff in legible]
        pairs = [(diff.old_path, diff.path) for diff in diffs if diff.old_path]
        pairs += (pair for file in files for pair in renamed_definitions(file))
        gone = {diff.path for diff in diffs if not diff.new}
        return cls(files, Renames(pairs), gone, unreadable, Masks.of_change(change))

    @classmethod
    def by_excerpts(cls, repo: Repo, change: Change, findings: Iterable[Finding], limits: Limits) -> Self:
        """For an earlier head that is gone, so that the findings hold all that is known of it."""
        known: dict[str, dict[int, str]] = defaultdict(dict)
        for place in (place for finding in findings for place in finding.places):
            known[place.path].update(place.excerpt)
        entries = tree.list_tree(repo, change.head)
        legible = {diff.path for diff in change.files if not (diff.is_binary or diff.is_omitted)}
        new = _read(repo, {path: entries.get(path) for path in sorted({*known, *legible})}, limits)
        files = [Versions.unaligned(_sparse(path, known[path]), source) for path, source in new.items()]
        return cls(files, gone=new.keys() - entries.keys(), masks=Masks.of_change(change), is_exact=False)

    def move(self, finding: Finding) -> Finding:
        """A place in a file that is gone stays as it was, unless its lines turn up in another."""
        self._moved.update({place: self._move(place) for place in finding.places if place not in self._moved})
        moved = [self._moved[place] for place in finding.places]
        is_outdated = finding.is_outdated or not all(is_intact for _, is_intact in moved)
        return replace(finding, places=tuple(place for place, _ in moved), is_outdated=is_outdated)

    def is_deleted(self, finding: Finding) -> bool:
        """Takes one that has been moved."""
        return bool(finding.places) and all(place.path in self.gone for place in finding.places)

    def _move(self, place: Place) -> tuple[Place, bool]:
        """Also says whether its lines are just as they were."""
        if path := self.unreadable.get(place.path):
            return replace(place, path=path, trail=Trail.LOST), False
        if (file := self._by_old_path.get(place.path)) is None:
            return place, True
        trace = self._tracer.trace(file, place.line)
        source, trail = trace.source, max(trace.trail, place.trail)
        if not source.text:
            return replace(place, path=source.path, trail=Trail.LOST), False
        end = trace.line + place.end_line - place.line
        is_intact = source.lines[trace.line - 1 : end] == file.old.lines[place.line - 1 : place.end_line]
        if not is_intact and source is file.new:
            end = max(trace.line, file.kept.get(place.end_line, end))
        end = min(end, len(source.lines))
        excerpt = excerpt_of(source, trace.line, end, self.masks)
        moved = replace(place, path=source.path, line=trace.line, end_line=end, excerpt=excerpt, trail=trail)
        return moved, is_intact

    @cached_property
    def _by_old_path(self) -> dict[str, Versions]:
        return {file.old.path: file for file in self.files if file.old.text or not self.is_exact}

    @cached_property
    def _tracer(self) -> Tracer:
        return Tracer(self.files, self.renames)


def _read(repo: Repo, entries: Mapping[str, Entry | None], limits: Limits) -> dict[str, Source]:
    """What is absent, too large or no regular file reads as empty."""
    ids = {
        path: entry.object_id if entry and entry.is_regular_file else "" for path, entry in entries.items()
    }
    blobs = tree.read_blobs(repo, set(ids.values()) - {""}, limits.file_bytes)
    return {path: Source.decode(path, blob_id, blobs.get(blob_id, b"")) for path, blob_id in ids.items()}


def _sparse(path: str, lines: Mapping[int, str]) -> Source:
    return Source(
        path, "", "\n".join(lines.get(number, "") for number in range(1, max(lines, default=0) + 1))
    )
