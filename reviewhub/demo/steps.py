"""What the sample's people do, done through the real actions."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from reviewers import identity
from reviewers.models import Person
from reviewhub.analysis.placing import ShownLines
from reviewhub.demo import team
from reviewhub.demo.scripts import Script
from reviewhub.pulls import analyses
from reviewhub.pulls.models import Assignment, Dismissal, Event, FindingOutcome, Issue, PullRequest, Review
from reviewhub.workflow.actions import (
    assignments,
    escalations,
    findings,
    issues,
    own_findings,
    reviews,
    triage,
)


@transaction.atomic
def play(step: Script, pull: PullRequest, at: datetime) -> None:
    began, actor = timezone.now(), identity.for_handle(step.get("by", str(pull.author)))
    if "assign" in step:
        assignments.assign(pull.pk, actor=actor, handle=step["assign"])
    elif "ready" in step:
        reviews.mark_ready(pull.pk, actor=actor, seen_head=pull.head, note=step["ready"])
    elif "reply" in step:
        reviews.comment(pull.pk, actor=actor, body=step["reply"])
    elif "dismiss" in step:
        for fingerprint in _findings(pull, step):
            findings.dismiss(pull.pk, actor=actor, fingerprint=fingerprint, reason=step["dismiss"])
    elif "answer" in step:
        findings.answer(pull.pk, actor=actor, fingerprint=_findings(pull, step)[0], text=step["answer"])
    elif "escalate" in step:
        escalations.escalate(pull.pk, actor=actor, question=step["escalate"], sig=team.SIG)
    elif "expedite" in step:
        triage.expedite(pull.pk, actor=actor, reason=step["expedite"], until=began + timedelta(days=14))
    else:
        verdict = next(verdict for verdict in Review.Verdict if verdict in step)
        sent = [_add_finding(pull, actor, **step["finding"])] if "finding" in step else []
        reviews.review(
            pull.pk, actor=actor, verdict=verdict, seen_head=pull.head, body=step[verdict], findings=sent
        )
    # Actions happen now. Only a story may move them into the past.
    for model in (Event, Review, Assignment, Dismissal, FindingOutcome):
        model._base_manager.filter(pull=pull, at__gte=began).update(at=at)


@transaction.atomic
def play_on_issue(step: Script, issue: Issue, at: datetime) -> None:
    began = timezone.now()
    issues.escalate(issue.pk, actor=identity.for_handle(step["by"]), question=step["escalate"], sig=team.SIG)
    Event._base_manager.filter(issue=issue, at__gte=began).update(at=at)


def _findings(pull: PullRequest, step: Script) -> list[str]:
    return [each.fingerprint for each in analyses.current_findings(pull) if each.rule == step["rule"]]


def _add_finding(pull: PullRequest, actor: Person, at: dict[str, str], **words: Any) -> str:
    ((path, code),) = at.items()
    shown = ShownLines(path, pull.revisions.current().get().files.get(path=path).patch)
    line = next(number for number, text in shown.text.items() if code in text)
    draft = own_findings.Draft(path=path, line=line, **words)
    return own_findings.add(pull.pk, actor=actor, seen_head=pull.head, draft=draft).fingerprint
