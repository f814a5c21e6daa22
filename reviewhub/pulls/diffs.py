"""Stores diffs, with their credentials masked, so that no page calls git."""

from collections.abc import Sequence

from reviewhub.analysis.fingerprints import file_fingerprint
from reviewhub.git.diff import FileDiff
from reviewhub.pulls.masking import Mask, masker_for
from reviewhub.pulls.models import ChangedFile, ComparedFile, Comparison, PullRequest, Revision


def store_files(pull: PullRequest, revision: Revision, files: Sequence[FileDiff]) -> None:
    mask = masker_for(pull, (file.patch for file in files))
    revision.files.all().delete()
    rows = (
        ChangedFile(revision=revision, fingerprint=file_fingerprint(file), **_columns(file, mask))
        for file in files
    )
    ChangedFile.objects.bulk_create(rows, batch_size=200)


def store_comparison(
    pull: PullRequest, revision: Revision, since_head: str, files: Sequence[FileDiff], problem: str = ""
) -> None:
    mask = masker_for(pull, (file.patch for file in files))
    Comparison.objects.filter(revision__pull=pull, since_head=since_head).delete()
    comparison = revision.comparisons.create(
        since_head=since_head,
        added=sum(file.added for file in files),
        removed=sum(file.removed for file in files),
        file_count=len(files),
        problem=problem,
    )
    rows = (ComparedFile(comparison=comparison, **_columns(file, mask)) for file in files)
    ComparedFile.objects.bulk_create(rows, batch_size=200)


def _columns(file: FileDiff, mask: Mask) -> dict[str, object]:
    return {
        "path": file.path,
        "old_path": file.old_path or "",
        "status": file.status,
        "added": file.added,
        "removed": file.removed,
        "is_binary": file.is_binary,
        "is_omitted": file.is_omitted,
        "patch": _masked_patch(file.patch, mask),
        "patch_size": len(file.patch),
    }


def _masked_patch(patch: str, mask: Mask) -> str:
    """A value may begin with + or -, so each line's sign is kept out of the mask's reach."""
    if mask(patch) == patch:
        return patch
    return "\n".join(line[:1] + mask(line[1:]) for line in patch.split("\n"))
