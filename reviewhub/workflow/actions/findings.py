from django.db import transaction

from reviewers.models import Person
from reviewhub.pulls import analyses, work
from reviewhub.pulls.models import Analysis, Event, Finding, FindingAnswer, PullRequest
from reviewhub.workflow.actions.steps import begin, record, written
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, Missing
from reviewhub.workflow.staging import restage


@transaction.atomic
def dismiss(
    pull_id: int, *, actor: Person, fingerprint: str, reason: str, seen_head: str | None = None
) -> None:
    pull = begin(pull_id, actor, Policy.why_not_dismiss, seen_head)
    reason = written(pull, reason, if_empty="Say why this finding needs no change.")
    finding = current_finding(pull, fingerprint)
    if not finding.dismissal_id:
        event = record(pull, Event.Kind.FINDING_DISMISSED, actor, subject=finding.title, text=reason)
        _dismiss(pull, finding, actor, event, reason)


@transaction.atomic
def restore(pull_id: int, *, actor: Person, fingerprint: str, seen_head: str | None = None) -> None:
    pull = begin(pull_id, actor, Policy.why_not_dismiss, seen_head)
    finding = current_finding(pull, fingerprint)
    if finding.dismissal:
        _reopen(pull, finding, record(pull, Event.Kind.FINDING_RESTORED, actor, subject=finding.title))


@transaction.atomic
def answer(pull_id: int, *, actor: Person, fingerprint: str, text: str, seen_head: str | None = None) -> None:
    """The author says why no change is needed. The finding stays open until a reviewer agrees."""
    pull = begin(pull_id, actor, Policy.why_not_answer_finding, seen_head)
    text = written(pull, text, if_empty="Say why no change is needed.")
    finding = current_finding(pull, fingerprint)
    if finding.dismissal_id:
        raise Invalid("That finding has been dismissed, and needs no answer.")
    waiting = pull.finding_answers.filter(fingerprint=fingerprint, state=FindingAnswer.State.WAITING)
    if not waiting.filter(answer__text=text).exists():
        event = record(pull, Event.Kind.FINDING_ANSWERED, actor, subject=finding.title, text=text)
        said = {"state": FindingAnswer.State.WAITING, "answer": event, "ruling": None}
        pull.finding_answers.update_or_create(fingerprint=fingerprint, defaults=said)
        restage(pull)


@transaction.atomic
def accept_answer(pull_id: int, *, actor: Person, fingerprint: str, seen_head: str | None = None) -> None:
    pull = begin(pull_id, actor, Policy.why_not_dismiss, seen_head)
    finding = current_finding(pull, fingerprint)
    given = _answer_to(pull, finding)
    if not finding.dismissal_id:
        event = record(pull, Event.Kind.ANSWER_ACCEPTED, actor, subject=finding.title)
        _dismiss(pull, finding, actor, event, given.answer.text)


@transaction.atomic
def reopen(
    pull_id: int, *, actor: Person, fingerprint: str, reason: str, seen_head: str | None = None
) -> None:
    """Turn the author's answer down."""
    pull = begin(pull_id, actor, Policy.why_not_dismiss, seen_head)
    reason = written(pull, reason, if_empty="Say why it still needs a change.")
    finding = current_finding(pull, fingerprint)
    if _answer_to(pull, finding).state != FindingAnswer.State.REOPENED:
        _reopen(
            pull,
            finding,
            record(pull, Event.Kind.FINDING_REOPENED, actor, subject=finding.title, text=reason),
        )


@transaction.atomic
def analyse_again(pull_id: int, *, actor: Person) -> None:
    """Retry an analysis that failed or left something out."""
    pull = begin(pull_id, actor, Policy.why_not_assign, None)
    if pull.analysis in (Analysis.FAILED, Analysis.PARTIAL):
        pull.revisions.current().update(analysis=Analysis.PENDING, failures=0)
        analyses.summarise(pull)
        work.request_analysis(pull)


def _dismiss(pull: PullRequest, finding: Finding, actor: Person, event: Event, reason: str) -> None:
    keys = [place.key for place in finding.places]
    pull.dismissals.update_or_create(
        fingerprint=finding.fingerprint,
        defaults={"place_keys": keys, "by": actor, "reason": reason, "at": event.at},
    )
    _conclude(pull, finding, event, FindingAnswer.State.ACCEPTED)


def _reopen(pull: PullRequest, finding: Finding, event: Event) -> None:
    pull.dismissals.filter(fingerprint=finding.fingerprint).delete()
    _conclude(pull, finding, event, FindingAnswer.State.REOPENED)


def _conclude(pull: PullRequest, finding: Finding, ruling: Event, state: FindingAnswer.State) -> None:
    pull.finding_answers.filter(fingerprint=finding.fingerprint).update(state=state, ruling=ruling)
    analyses.summarise(pull)
    restage(pull)  # for the author's notice; findings move no stage


def _answer_to(pull: PullRequest, finding: Finding) -> FindingAnswer:
    if given := pull.finding_answers.filter(fingerprint=finding.fingerprint).first():
        return given
    raise Missing("The author has not answered that finding.")


def current_finding(pull: PullRequest, fingerprint: str) -> Finding:
    findings = (finding for finding in analyses.current_findings(pull) if finding.fingerprint == fingerprint)
    if finding := next(findings, None):
        return finding
    raise Missing(f"The current head of {pull} has no such finding.")
