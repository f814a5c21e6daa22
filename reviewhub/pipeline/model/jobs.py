from dataclasses import replace
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewhub.analysis.change import Change
from reviewhub.analysis.model.review import Advice, ask_model
from reviewhub.analysis.report import FindingSource
from reviewhub.clients.model import ModelError, check_endpoint
from reviewhub.git.mirror import Mirror
from reviewhub.jobs.kinds import JobFailed, RunAgain
from reviewhub.pipeline import access
from reviewhub.pulls import analyses, outside, work
from reviewhub.pulls.masking import masked, masker_for
from reviewhub.pulls.model_ledger import StoredLedger
from reviewhub.pulls.models import ModelReview, ModelSetup, PullRequest, Revision
from reviewhub.pulls.standards import in_force
from reviewhub.workflow.model_choice import endpoint_of

State = ModelReview.State

MOST_FAILURES = 3
RETRY_AFTER = timedelta(hours=1)
PAUSE = timedelta(minutes=5)


@work.CHECK_MODEL.handles
def check_model(repository_id: int) -> None:
    for setup in ModelSetup.objects.filter(repository=repository_id):
        try:
            check_endpoint(endpoint_of(setup))
        except ModelError as error:
            record_check(repository_id, str(error))
        else:
            record_check(repository_id, "")


@work.CHECK_MODEL.on_give_up
def record_check(repository_id: int, problem: str) -> None:
    now = timezone.now()
    ModelSetup.objects.filter(repository=repository_id).update(
        checked_at=now, problem=problem, paused_until=now + PAUSE if problem else None
    )


@work.ASK_MODEL.handles
def review_pull(pull_id: int) -> None:
    pull = PullRequest.objects.select_related("repository", "revision").get(pk=pull_id)
    waiting = ModelReview.objects.filter(revision__pull=pull, state=State.WAITING)
    setup = ModelSetup.objects.filter(repository=pull.repository).first()
    waiting.exclude(revision=pull.revision_id).delete()  # a push has overtaken them
    if not (setup and pull.is_open and pull.revision and waiting.exists()):
        waiting.delete()
        return
    try:
        endpoint = endpoint_of(setup)
    except ModelError as error:
        raise JobFailed(str(error), is_permanent=True) from error
    ledger, standards = StoredLedger(setup), in_force(pull.repository, pull.base_branch).standards
    with access.working_on(pull.repository) as mirror:
        change = _read_change(pull, pull.revision, mirror)
        advice = ask_model(change, standards, settings.LIMITS, endpoint, ledger, masker_for(pull))
    if not ledger.is_in_force():
        raise RunAgain  # with the new model, if there is one
    _store(pull_id, pull.revision, setup, advice, is_over_budget=ledger.has_run_out)
    if ledger.has_run_out:
        ModelSetup.objects.filter(pk=setup.pk).update(paused_until=_tomorrow())
    elif advice.tokens or advice.troubles:  # the cache says nothing about the endpoint
        record_check(pull.repository_id, advice.troubles[-1] if advice.troubles else "")


@work.ASK_MODEL.on_give_up
def record_failure(pull_id: int, reason: str) -> None:
    note = f"The model was not asked. {reason}"
    advice = Advice(findings=(), note=note, is_complete=False, tokens=0, troubles=(reason,))
    revisions = Revision.objects.filter(pull=pull_id, model_review__state=State.WAITING)
    for setup in ModelSetup.objects.filter(repository__pulls=pull_id):
        for revision in revisions:
            _store(pull_id, revision, setup, advice)


def _read_change(pull: PullRequest, revision: Revision, mirror: Mirror) -> Change:
    mirror.fetch(() if pull.is_branch else [pull.number], unless_has=revision.head)
    if not (mirror.fetch_commit(revision.head) and mirror.fetch_commit(revision.base)):
        raise JobFailed(f"The source no longer gives the commit {revision.head[:8]}.")
    change = Change.between(mirror.repo, revision.base, revision.head, settings.LIMITS)
    return replace(change, description=analyses.description_of(pull))


@transaction.atomic
def _store(
    pull_id: int, revision: Revision, setup: ModelSetup, advice: Advice, *, is_over_budget: bool = False
) -> None:
    pull = PullRequest.objects.locked(pull_id)
    review = ModelReview.objects.filter(revision=revision).first()
    if review is None:  # the model was switched off meanwhile
        return
    if revision.pk != pull.revision_id:  # the new head may be following this one's findings already
        review.delete()
        return
    source = FindingSource.MODEL
    revision.outside_runs.filter(source=source).exclude(name=setup.name).delete()
    outside.store_run(
        pull, revision, source, setup.name, advice.findings, note=advice.note, is_complete=advice.is_complete
    )
    review.state = State.DONE if advice.is_complete else State.CUT_SHORT
    review.note = masked(pull, advice.note)
    review.tokens += advice.tokens
    if is_over_budget:
        review.retry_at = _tomorrow()
    elif advice.troubles:
        review.failures += 1
        review.retry_at = timezone.now() + RETRY_AFTER if review.failures < MOST_FAILURES else None
    review.save()


def _tomorrow() -> datetime:
    return (timezone.now() + timedelta(days=1)).replace(hour=0, minute=0, second=0, microsecond=0)
