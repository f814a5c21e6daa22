from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from reviewers import substance
from reviewers.models import Person
from reviewhub.pulls.models import Event, InlineComment, PullRequest, Review, Stage, Stance
from reviewhub.workflow.actions import inline_comments
from reviewhub.workflow.actions.assignments import ask_to_review
from reviewhub.workflow.actions.steps import begin, clean_name, is_repeat, record, written
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, Missing
from reviewhub.workflow.staging import restage

Verdict = Review.Verdict

_NEEDS_WORDS = {
    Verdict.REQUEST_CHANGES: "Say what should change.",
    Verdict.COMMENT: "Write the comment first.",
}


@transaction.atomic
def review(
    pull_id: int,
    *,
    actor: Person,
    verdict: Review.Verdict,
    seen_head: str,
    body: str = "",
    findings: Collection[str] = (),
) -> None:
    """Approve, request changes, or ask something of the author. A committer's approval is the final one.

    `findings` are the fingerprints of those that go with it, as its comments on the code.
    """
    is_remark = verdict == Verdict.COMMENT and not findings
    pull = begin(pull_id, actor, _why_not_remark if is_remark else Policy.why_not_review, seen_head)
    body = written(pull, body, if_empty=None if findings else _NEEDS_WORDS.get(verdict))
    _submit(pull, actor, verdict, body, findings)


@transaction.atomic
def mark_ready(
    pull_id: int, *, actor: Person, seen_head: str, note: str = "", findings: Collection[str] = ()
) -> None:
    """Hand the revision that the actor read to the committers."""
    pull = begin(pull_id, actor, Policy.why_not_review, seen_head)
    excuse = "A P0 or P1 finding is open. Say in the note why it is ready all the same."
    note = written(pull, note, if_empty=excuse if pull.blocking_findings else None)
    _submit(pull, actor, Verdict.APPROVE, note, findings, is_hand_off=True)


@transaction.atomic
def comment(pull_id: int, *, actor: Person, body: str, seen_head: str | None = None) -> None:
    """From the author it is an answer. From anyone else it asks nothing, and moves no turn."""
    pull = begin(pull_id, actor, Policy.why_not_comment, seen_head)
    body = written(pull, body, if_empty="Write the comment first.")
    if not is_repeat(pull, Event.Kind.COMMENTED, actor, text=body):
        record(pull, Event.Kind.COMMENTED, actor, text=body)
        restage(pull)


@transaction.atomic
def send_back(pull_id: int, *, actor: Person, seen_head: str, note: str) -> None:
    """Ask those who vouched for it to look again. To send it to the author, request changes."""
    pull = begin(pull_id, actor, Policy.why_not_send_back, seen_head)
    note = written(pull, note, if_empty="Say what the reviewers should look at again.")
    if is_repeat(pull, Event.Kind.SENT_BACK, actor, text=note):
        return
    vouchers = [s.person for s in pull.stances.filter(kind=Stance.Kind.APPROVAL).exclude(person=actor)]
    if pull.stage != Stage.READY_FOR_COMMITTER or not vouchers:
        raise Invalid(f"No reviewer has handed {pull} to a committer. Request changes instead.")
    for person in vouchers:
        ask_to_review(pull, actor, person)
    record(pull, Event.Kind.SENT_BACK, actor, text=note)
    restage(pull)


@transaction.atomic
def dismiss_objection(
    pull_id: int, *, actor: Person, handle: str, reason: str, seen_head: str | None = None
) -> None:
    """The objector is left with no verdict, and is told."""
    pull = begin(pull_id, actor, Policy.why_not_dismiss_objection, seen_head)
    reason = written(pull, reason, if_empty="Say why the objection no longer holds.")
    stance = pull.stances.filter(person__in=Person.objects.called(clean_name(handle))).first()
    if stance and stance.review.former_verdict == Verdict.REQUEST_CHANGES:
        return
    if stance is None or stance.review.verdict != Verdict.REQUEST_CHANGES:
        raise Missing(f"{handle[:100]} has no objection to {pull}.")
    objection = stance.review
    event = record(
        pull, Event.Kind.REVIEW_DISMISSED, actor, person=stance.person, review=objection, text=reason
    )
    objection.former_verdict, objection.verdict = objection.verdict, Verdict.DISMISSED
    objection.dismissed_at, objection.dismissed_by = event.at, actor
    objection.save()
    restage(pull)


def _why_not_remark(policy: Policy, pull: PullRequest) -> str | None:
    """On their own pull request, a member's comment-only review is simply their answer."""
    return policy.why_not_comment(pull) if policy.role else policy.why_not_review(pull)


def _submit(
    pull: PullRequest,
    actor: Person,
    verdict: Review.Verdict,
    body: str,
    findings: Collection[str],
    *,
    is_hand_off: bool = False,
) -> None:
    kind = Event.Kind.MARKED_READY if is_hand_off else Event.Kind.REVIEWED
    if is_repeat(pull, kind, actor, review__verdict=verdict, review__body=body):
        sent = pull.reviews.filter(reviewer=actor).latest("at", "pk").inline_comments
        if set(findings) <= set(sent.values_list("fingerprint", flat=True)):
            return
    comments = inline_comments.drafted(pull, findings, body)
    given = pull.reviews.create(
        reviewer=actor,
        verdict=verdict,
        head=pull.head,
        body=body,
        is_hand_off=is_hand_off,
        opens_thread=bool(comments),
        remarks_on_code=substance.remarks_on_code((f"{each.title}\n{each.what}" for each in comments), ()),
        at=timezone.now(),
    )
    for each in comments:
        each.review = given
    InlineComment.objects.bulk_create(comments)
    record(pull, kind, actor, review=given, at=given.at)
    restage(pull)
