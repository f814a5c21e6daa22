from django.db import transaction
from django.utils import timezone

from reviewers.models import Person
from reviewhub.pulls.masking import masked
from reviewhub.pulls.models import Event, PullRequest, Review
from reviewhub.workflow.actions.steps import begin, clean, record
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.staging import restage

_NEEDS_WORDS = {
    Review.Verdict.REQUEST_CHANGES: "Say what should change.",
    Review.Verdict.COMMENT: "Write the comment first.",
}


@transaction.atomic
def review(pull_id: int, *, actor: Person, verdict: Review.Verdict, seen_head: str, body: str = "") -> None:
    """Approve, request changes or comment. A committer's approval is the final one."""
    is_comment = verdict == Review.Verdict.COMMENT
    pull = begin(
        pull_id, actor, Policy.why_not_comment if is_comment else Policy.why_not_give_verdict, seen_head
    )
    _submit(pull, actor, verdict, clean(body, if_empty=_NEEDS_WORDS.get(verdict)), is_hand_off=False)


@transaction.atomic
def mark_ready(pull_id: int, *, actor: Person, seen_head: str, note: str = "") -> None:
    """Hand the revision that the actor read to the committers."""
    pull = begin(pull_id, actor, Policy.why_not_give_verdict, seen_head)
    excuse = "A P0 or P1 finding is open. Say in the note why it is ready all the same."
    note = clean(note, if_empty=excuse if pull.blocking_findings else None)
    _submit(pull, actor, Review.Verdict.APPROVE, note, is_hand_off=True)


@transaction.atomic
def reply(pull_id: int, *, actor: Person, body: str, seen_head: str | None = None) -> None:
    """The author answers their reviewers."""
    pull = begin(pull_id, actor, Policy.why_not_reply, seen_head)
    body = masked(pull, clean(body, if_empty="Write the reply first."))
    last = pull.events.last()
    if last and (last.kind, last.actor, last.text) == (Event.Kind.COMMENTED, actor, body):
        return
    record(pull, Event.Kind.COMMENTED, actor, text=body)
    restage(pull)


def _submit(
    pull: PullRequest, actor: Person, verdict: Review.Verdict, body: str, *, is_hand_off: bool
) -> None:
    said = {
        "reviewer": actor,
        "verdict": verdict,
        "head": pull.head,
        "body": masked(pull, body),
        "is_hand_off": is_hand_off,
    }
    last = pull.events.filter(time_is_estimate=False).last()
    if last and pull.reviews.filter(event=last, **said).exists():
        return  # a double click is one review
    given = pull.reviews.create(at=timezone.now(), **said)
    record(
        pull,
        Event.Kind.MARKED_READY if is_hand_off else Event.Kind.REVIEWED,
        actor,
        review=given,
        at=given.at,
    )
    restage(pull)
