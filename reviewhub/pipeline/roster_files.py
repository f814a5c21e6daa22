"""Keeps a roster in step with files in the repository."""

from reviewers.models import Role
from reviewhub.git import tree
from reviewhub.git.repo import Repo
from reviewhub.pipeline import access
from reviewhub.pulls import work
from reviewhub.pulls.models import Repository, RosterFile
from reviewhub.workflow.actions import roster_files, roster_imports
from reviewhub.workflow.actions.roster_files import Reading
from reviewhub.workflow.refusals import Invalid


@work.READ_ROSTER_FILES.handles
def read_roster_files(repository_id: int) -> None:
    repository = Repository.objects.get(pk=repository_id)
    files = list(repository.roster_files.all())
    if not files or not repository.default_branch:
        return  # the first sync asks for this job again
    with access.working_on(repository) as mirror:
        mirror.fetch()  # This worker's mirror may be behind, and would bring an older list back.
        tip = mirror.tip_of(repository.default_branch)
        readings = [reading for file in files if (reading := _read_if_changed(file, mirror.repo, tip))]
    if readings:
        roster_files.keep_in_step(repository, readings)


def _read_if_changed(file: RosterFile, repo: Repo, tip: str | None) -> Reading | None:
    entry = tree.entry_at(repo, tip, file.path) if tip else None
    if entry is None or not entry.is_regular_file:
        return Reading(file, "", problem=f"There is no such file on `{file.repository.default_branch}`.")
    version = f"{file.repository.roster_id}:{entry.object_id}"
    if version == file.version:
        return None
    sizes = tree.blob_sizes(repo, [entry.object_id])
    try:
        roster_imports.check_size(sizes[entry.object_id])
        content = tree.read_sized_blobs(repo, sizes)[entry.object_id]
        return Reading(
            file, version, roster_imports.read_page(content, Role(file.role) if file.role else None)
        )
    except Invalid as refusal:
        return Reading(file, "", problem=str(refusal))  # With no version, a raised limit takes effect.
