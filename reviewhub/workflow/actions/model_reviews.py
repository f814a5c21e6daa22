from django.db import transaction

from reviewers.models import Person
from reviewhub.analysis.report import FindingSource
from reviewhub.pulls import analyses, following, work
from reviewhub.pulls.models import Event, Finding, ModelReview, ModelSetup, PullRequest
from reviewhub.workflow.actions.findings import current_finding
from reviewhub.workflow.actions.steps import begin, record
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid


@transaction.atomic
def ask(pull_id: int, *, actor: Person, seen_head: str | None = None) -> None:
    pull = begin(pull_id, actor, Policy.why_not_ask_model, seen_head)
    setup = ModelSetup.objects.filter(repository=pull.repository).first()
    if setup is None:
        raise Invalid("No model is set up for this repository. An admin can add one in its settings.")
    if not pull.is_analysed:
        raise Invalid("The rules have not read this head yet. Ask when they have.")
    if queue(pull, is_awaited=True):
        record(pull, Event.Kind.MODEL_ASKED, actor)


def queue(pull: PullRequest, *, is_awaited: bool) -> bool:
    """False if it was waiting already. The caller holds the lock."""
    review, is_new = ModelReview.objects.get_or_create(revision=pull.revisions.current().get())
    was_waiting = not is_new and review.state == ModelReview.State.WAITING
    review.state, review.retry_at = ModelReview.State.WAITING, None
    review.save()
    work.request_model_review(pull, is_awaited=is_awaited)
    return not was_waiting


@transaction.atomic
def confirm(pull_id: int, *, actor: Person, fingerprint: str, seen_head: str | None = None) -> None:
    """From now on it counts like any other finding."""
    pull = begin(pull_id, actor, Policy.why_not_dismiss, seen_head)
    finding = _finding_of_model(pull, fingerprint)
    if finding.dismissal_id:
        raise Invalid("That finding has been dismissed. Undo that first.")
    if finding.is_advisory:
        record(pull, Event.Kind.FINDING_CONFIRMED, actor, subject=finding.title)
        Finding.objects.filter(pk=finding.pk).update(vouched_by=actor)
        analyses.summarise(pull)


@transaction.atomic
def unconfirm(pull_id: int, *, actor: Person, fingerprint: str, seen_head: str | None = None) -> None:
    pull = begin(pull_id, actor, Policy.why_not_dismiss, seen_head)
    finding = _finding_of_model(pull, fingerprint)
    if not finding.is_advisory:
        record(pull, Event.Kind.FINDING_UNCONFIRMED, actor, subject=finding.title)
        following.on_every_head(pull, fingerprint).filter(fixed_by=None).update(vouched_by=None)
        analyses.summarise(pull)


def _finding_of_model(pull: PullRequest, fingerprint: str) -> Finding:
    finding = current_finding(pull, fingerprint)
    if finding.source != FindingSource.MODEL:
        raise Invalid("Only a model's findings are confirmed. This one counts as it is.")
    return finding
