from django.db import transaction
from django.utils import timezone

from reviewers.models import Person
from reviewhub.pulls import analyses, work
from reviewhub.pulls.masking import masked
from reviewhub.pulls.models import Analysis, Event, Finding, PullRequest
from reviewhub.workflow.actions.steps import begin, clean, record
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Missing


@transaction.atomic
def dismiss(
    pull_id: int, *, actor: Person, fingerprint: str, reason: str, seen_head: str | None = None
) -> None:
    pull = begin(pull_id, actor, Policy.why_not_dismiss, seen_head)
    finding = _current_finding(pull, fingerprint)
    reason = masked(pull, clean(reason, if_empty="Say why this finding needs no change."))
    if finding.dismissal_id:
        return
    keys = [place.key for place in finding.places]
    pull.dismissals.update_or_create(
        fingerprint=fingerprint,
        defaults={"place_keys": keys, "by": actor, "reason": reason, "at": timezone.now()},
    )
    record(pull, Event.Kind.FINDING_DISMISSED, actor, subject=masked(pull, finding.title), text=reason)
    analyses.summarise(pull)


@transaction.atomic
def restore(pull_id: int, *, actor: Person, fingerprint: str, seen_head: str | None = None) -> None:
    pull = begin(pull_id, actor, Policy.why_not_dismiss, seen_head)
    finding = _current_finding(pull, fingerprint)
    if finding.dismissal:
        finding.dismissal.delete()
        record(pull, Event.Kind.FINDING_RESTORED, actor, subject=finding.title)
        analyses.summarise(pull)


@transaction.atomic
def analyse_again(pull_id: int, *, actor: Person) -> None:
    """Retry an analysis that failed or left something out."""
    pull = begin(pull_id, actor, Policy.why_not_assign, None)
    if pull.analysis in (Analysis.FAILED, Analysis.PARTIAL):
        pull.revisions.current().update(analysis=Analysis.PENDING, failures=0)
        analyses.summarise(pull)
        work.request_analysis(pull)


def _current_finding(pull: PullRequest, fingerprint: str) -> Finding:
    findings = (finding for finding in analyses.current_findings(pull) if finding.fingerprint == fingerprint)
    if finding := next(findings, None):
        return finding
    raise Missing(f"The current head of {pull} has no such finding.")
