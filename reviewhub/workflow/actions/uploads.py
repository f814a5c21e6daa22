"""A tool's results for a head. They change findings, and never a stage."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Max

from reviewers.models import Person
from reviewhub.accounts.models import ApiToken
from reviewhub.analysis.uploads.outcome import Outcome
from reviewhub.analysis.uploads.values import ToolRun
from reviewhub.pulls import hints, uploads, work
from reviewhub.pulls.models import Event, PullRequest, Repository, Revision
from reviewhub.workflow.actions.steps import record
from reviewhub.workflow.policy import why_not_upload_results
from reviewhub.workflow.refusals import Invalid, Missing, Outdated, forbid

MOST_TOOLS = 20
NEW_NUMBERS = 50  # How far from the highest that we know a pull request may be, and be taken for new.


def check(repository: Repository, number: int, head: str, *, token: ApiToken) -> None:
    """All that can be refused without the file."""
    pull = repository.pulls.filter(number=number).first()
    forbid(why_not_upload_results(token, repository, pull))
    if pull is None:
        highest = repository.pulls.aggregate(highest=Max("number", default=0))["highest"]
        if not number or abs(number - highest) > NEW_NUMBERS:
            raise Missing(f"{repository} has no pull request {number}. If it is new, upload after a sync.")
    elif head != pull.head and pull.revisions.filter(head=head).exists():
        raise Outdated(f"{pull} has moved on from {head[:8]}: its head is now {pull.head[:8]}.")


@transaction.atomic
def upload(
    repository: Repository, number: int, head: str, runs: Sequence[ToolRun], *, token: ApiToken
) -> list[Outcome] | None:
    """None if they must wait for the head to be analysed."""
    pull = _locked(repository, number)
    check(repository, number, head, token=token)
    runs = [uploads.masked(run, pull) for run in runs]
    revision = pull.revision if pull and pull.head == head and pull.is_analysed else None
    waiting = repository.uploads.filter(number=number, head=head).values_list("name", flat=True)
    names = {*waiting, *(uploads.names_on(revision) if revision else ())}
    if (added := {run.name for run in runs} - names) and len(names | added) > MOST_TOOLS:
        raise Invalid(f"A head may have results of {MOST_TOOLS} tools and categories at most. Remove some.")
    if pull and revision:
        return [_place(pull, revision, run, token.person) for run in runs]
    for run in runs:
        uploads.keep(repository, number, head, run, by=token.person)
    if pull is None or pull.head != head:
        _look_for(repository, number)
    return None if runs else []


@transaction.atomic
def place_waiting(pull_id: int) -> None:
    pull = PullRequest.objects.locked(pull_id)
    if pull.revision is None or not pull.is_analysed:
        return  # the next analysis asks again
    for waiting in pull.uploads.filter(head=pull.head).select_related("by").order_by("at"):
        # The diff may have given away a secret that a message repeats.
        _place(pull, pull.revision, uploads.masked(uploads.run_of(waiting), pull), waiting.by)
    pull.uploads.filter(head__in=pull.revisions.values("head")).delete()


@transaction.atomic
def remove(repository: Repository, number: int, name: str, *, token: ApiToken) -> bool:
    """False if the tool had left nothing."""
    pull = _locked(repository, number)
    forbid(why_not_upload_results(token, repository, pull))
    if pull is None:
        raise Missing(f"{repository} has no pull request {number}.")
    if was_there := uploads.remove(pull, name):
        record(pull, Event.Kind.RESULTS_REMOVED, token.person, subject=name)
    return was_there


def _locked(repository: Repository, number: int) -> PullRequest | None:
    pull_id = repository.pulls.filter(number=number).values_list("pk", flat=True).first()
    return PullRequest.objects.locked(pull_id) if pull_id else None


def _place(pull: PullRequest, revision: Revision, run: ToolRun, actor: Person) -> Outcome:
    before = uploads.shown_of(revision, run.name)
    outcome = uploads.place(pull, revision, run)
    if uploads.shown_of(revision, run.name) != before:
        record(pull, Event.Kind.RESULTS_UPLOADED, actor, subject=outcome.name)
    return outcome


def _look_for(repository: Repository, number: int) -> None:
    if repository.is_on_github:
        hints.refresh_pulls(repository, [number])
    else:
        work.request_sync(repository)
