"""Reads a footprint from what merging a head does to the tip of its base branch."""

import re
from collections.abc import Iterator
from posixpath import dirname

from reviewhub.analysis.change import Change
from reviewhub.analysis.collisions.imports import losses_of, needs_of
from reviewhub.analysis.collisions.values import Edit, Footprint, Touch
from reviewhub.analysis.fingerprints import digest
from reviewhub.analysis.paths import folders_above
from reviewhub.analysis.scope import Scope
from reviewhub.git.diff import FileDiff, diff_commits
from reviewhub.git.merges import Bench
from reviewhub.limits import Limits

_HEADER_OR_RUN = re.compile(
    r"^@@ -(?P<line>\d+)(?P<is_empty>,0)?\b.*\n|(?P<context> .*\n(?:\\.*\n)?)"
    r"|(?=[-+])(?P<removed>(?:-.*\n)*)(?:\\.*\n)?(?P<added>(?:\+.*\n)*(?:\\.*\n)?)",
    re.MULTILINE,
)
_DIGEST_LENGTH = 12


def landing_of(bench: Bench, head: str, limits: Limits) -> Change:
    """What merging a head does to the tip. Empty if it does not merge cleanly."""
    tree, conflicts = bench.land(head)
    files = () if conflicts else diff_commits(bench.repo, bench.tip, tree, limits, as_merged=True)
    return Change(bench.repo, bench.tip, tree, files)


def footprint_of(scope: Scope) -> Footprint:
    return Footprint(
        touches=tuple(map(_touch, scope.change.files)),
        moved_folders=tuple(sorted(_moved_folders(scope))),
        needs=tuple(needs_of(scope)),
        losses=tuple(losses_of(scope)),
    )


def edits_in(patch: str) -> Iterator[Edit]:
    """Unlike `parse_hunks`, this tells line endings apart, as a merge does."""
    position = 0
    for match in _HEADER_OR_RUN.finditer(patch):
        if match["line"]:
            position = int(match["line"]) - (not match["is_empty"])
        elif match["context"]:
            position += 1
        else:
            start, position = position, position + match["removed"].count("\n")
            yield Edit(start, position, digest(match["added"])[:_DIGEST_LENGTH])


def _touch(diff: FileDiff) -> Touch:
    is_text = not diff.is_binary and not diff.is_omitted
    is_edited = all(side and side.is_regular_file for side in (diff.old, diff.new))
    return Touch(
        path=diff.base_path,
        old=diff.old,
        new=diff.new,
        renamed_to=diff.path if diff.old_path else "",
        is_binary=diff.is_binary,
        edits=tuple(edits_in(diff.patch)) if is_text and is_edited else None,
    )


def _moved_folders(scope: Scope) -> set[str]:
    """git asks where a file belongs that somebody else adds to one of these."""
    renamed = (diff for diff in scope.change.files if dirname(diff.base_path) != dirname(diff.path))
    left = {folder for diff in renamed for folder in folders_above(diff.base_path)}
    return left - {folder for path in scope.head_tree for folder in folders_above(path)} if left else left
