"""The job that keeps all open issues up to date. Its trouble costs a sentence, and never fails a sync."""

from django.utils import timezone

from reviewhub.analysis.secrets import mask
from reviewhub.clients.github.errors import Rejected, Unavailable
from reviewhub.clients.github.issue_lists import IssuesSwitchedOff
from reviewhub.jobs.kinds import RunAgain
from reviewhub.pipeline import access
from reviewhub.pipeline.sync import pauses
from reviewhub.pipeline.sync.issue_pass import IssuePass
from reviewhub.pipeline.sync.issue_store import lacks_permission
from reviewhub.pulls import issues, work
from reviewhub.pulls.issue_progress import NO_PERMISSION
from reviewhub.pulls.models import IssueSync, Repository, SyncState

# Without a token each takes one of the hour's sixty requests, and pull requests need them more.
ANONYMOUS_PAGES_PER_PASS = 3


@work.SYNC_ISSUES.handles
def sync_issues(repository_id: int) -> None:
    pulls_state = SyncState.objects.select_related("repository").get(pk=repository_id)
    repository = pulls_state.repository
    if not (repository.github_id and access.is_on_our_github(repository)):
        return
    state, _ = IssueSync.objects.get_or_create(repository=repository)
    with pauses.respected(pulls_state):
        try:
            transport = access.github(repository.full_name)
            reading = IssuePass(state, transport, asked_at=pulls_state.finished_at or timezone.now())
            if not transport.has_token:
                _spend_budget(reading)
            elif not reading.advance():
                raise RunAgain  # lets pull requests in between pages
        except IssuesSwitchedOff as error:
            _forget_all(repository, str(error))
        except (Rejected, Unavailable) as error:
            record_problem(repository_id, NO_PERMISSION if lacks_permission(error) else mask(str(error)))


@work.SYNC_ISSUES.on_give_up
def record_problem(repository_id: int, problem: str) -> None:
    """The next pass goes on from the same place."""
    IssueSync.objects.filter(pk=repository_id).update(problem=problem)


def _spend_budget(reading: IssuePass) -> None:
    for _ in range(ANONYMOUS_PAGES_PER_PASS):
        if reading.advance():
            return


def _forget_all(repository: Repository, problem: str) -> None:
    """GitHub hides them, so we do too. If they come back, they are read as for the first time."""
    for number in repository.issues.present().values_list("number", flat=True):
        issues.note_no_issue(repository, number, is_pull=False)
    IssueSync(repository=repository, problem=problem).save()
