"""A change that is in a patch file."""

import os
import sys
from pathlib import Path

from reviewhub.analysis.change import Change
from reviewhub.analysis.wording import listing
from reviewhub.cli.review.subject import Base, Subject
from reviewhub.errors import BadInput
from reviewhub.git import checkout
from reviewhub.git.patches import applying
from reviewhub.git.patches.contents import DoesNotApply
from reviewhub.git.patches.histories import histories_of
from reviewhub.git.patches.reading import read_patch
from reviewhub.limits import Limits


def subject(name: str, folder: Path, limits: Limits) -> Subject:
    """With whole files where the patch fits the repository's HEAD, and else with what it shows itself."""
    patch = read_patch(_read(name, limits.patch_bytes))
    histories = histories_of(patch)
    gaps = (
        (f"Named in the patch without a diff: {listing(patch.mentions, most=20)}.",) if patch.mentions else ()
    )
    base, work_tree = _head_of(folder)
    rebuilt, remarks = None, []
    if base:
        try:
            rebuilt = applying.on_commit(histories, base.repo, base.commit, limits)
        except DoesNotApply as misfit:
            remarks.append(
                f"The patch does not fit `{misfit}` at HEAD, so the repository's files were not read."
            )
    if base and rebuilt:
        old, new = ("", base.commit) if rebuilt.is_committed else (base.commit, "")
        change = Change(base.repo, old, new, tuple(rebuilt.files), blobs=rebuilt.blobs, gaps=gaps)
        return Subject(change, base, work_tree)
    rebuilt = applying.as_fragments(histories, limits)
    files, fragments = tuple(rebuilt.files), frozenset(rebuilt.fragments)
    change = Change(None, "", "", files, blobs=rebuilt.blobs, fragments=fragments, gaps=gaps)
    return Subject(change.remarking(*remarks), base)


def _read(name: str, max_bytes: int) -> bytes:
    if name == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise BadInput("Nothing is piped in. Try `git diff HEAD | reviewhub review --patch -`.")
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            saved = file.read(max_bytes + 1)
    except OSError as error:
        raise BadInput(f"The patch {name!r} cannot be read: {error.strerror}. Check the path.") from None
    if len(saved) > max_bytes:
        raise BadInput(
            f"The patch is over {max_bytes:,} bytes. Split it, or raise REVIEWHUB_MAX_PATCH_BYTES."
        )
    return saved


def _head_of(folder: Path) -> tuple[Base | None, Path | None]:
    try:
        repo, work_tree = checkout.locate(folder)
    except checkout.NoRepository:
        if os.path.isdir(folder):  # noqa: PTH112 - pathlib raises on a name that is too long
            return None, None
        raise
    commit = repo.resolve("HEAD")
    return Base(repo, commit, "HEAD", may_hold_change=True) if commit else None, work_tree
