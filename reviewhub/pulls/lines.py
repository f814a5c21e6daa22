"""The lines of the head that the Files tab shows, as places for findings."""

from collections.abc import Iterable

from reviewhub.analysis.placing import ShownLines
from reviewhub.analysis.report import Place
from reviewhub.pulls.models import ChangedFile, ComparedFile, PullRequest


def in_diff(pull: PullRequest, paths: Iterable[str]) -> dict[str, ShownLines]:
    files = ChangedFile.objects.filter(revision=pull.revision_id, path__in=paths)
    return {file.path: ShownLines(file.path, file.patch, file.old_path) for file in files}


def shown_place(pull: PullRequest, path: str, line: int, end_line: int | None = None) -> Place | None:
    """The edits since a review can show a line that the whole diff does not, as after a revert."""
    for files in (
        ChangedFile.objects.filter(revision=pull.revision_id, path=path),
        ComparedFile.objects.filter(comparison__revision=pull.revision_id, path=path),
    ):
        for patch, old_path in files.values_list("patch", "old_path"):
            if place := ShownLines(path, patch, old_path).place(line, end_line):
                return place
    return None
