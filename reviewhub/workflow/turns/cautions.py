"""What people should know besides the stage: what each verdict counts for, and where GitHub disagrees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from reviewhub.pulls.models import Event, PullRequest, Review, Stage, Stance
from reviewhub.workflow.turns.chores import names_of
from reviewhub.workflow.turns.facts import ReviewFact, pointer
from reviewhub.workflow.turns.pushes import PushClass
from reviewhub.workflow.turns.situation import Situation

Gate, Verdict = PullRequest.Gate, Review.Verdict

_SINCE_APPROVAL = {
    PushClass.CONTEXT: "Nearby code has changed since",
    PushClass.CHANGED: "The code has changed since",
    PushClass.UNKNOWN: "Could not be compared with the present code",
}


@dataclass(frozen=True)
class Position:
    person: int
    kind: Stance.Kind
    flags: Sequence[str] = ()
    review_id: int | None = pointer()


@dataclass(frozen=True)
class News:
    person: int
    text: str
    at: datetime
    evidence: int | None = pointer()


def positions(case: Situation) -> list[Position]:
    verdicts = sorted(case.talk.verdicts.items(), key=lambda item: (item[1].at, item[0]))
    return [
        Position(person, _kind(case, person, review), list(_flags(case, person, review)), review.review_id)
        for person, review in verdicts
    ]


def news(case: Situation) -> Iterator[News]:
    """Each item lasts until its reader next speaks on the pull request."""
    for item in _all_news(case):
        if (case.timeline.last_word_of(item.person) or item.at) <= item.at:
            yield item


def remarks(case: Situation, stage: Stage, held: Sequence[Position]) -> Iterator[str]:
    gate, kinds = case.facts.github_gate, {position.kind for position in held}
    if case.timeline.is_comparing and held:
        yield "A new push is being compared with the reviewed code."
    if gate == Gate.OPEN and stage == Stage.RE_REVIEW and Stance.Kind.OUTDATED in kinds:
        yield "GitHub would still allow the merge, although its approval is of older code."
    if gate == Gate.BLOCKED and Stance.Kind.OBJECTION not in kinds:
        yield "GitHub still blocks the merge, on a request for changes that does not count here."
    if gate == Gate.WAITING and stage == Stage.APPROVED:
        yield "GitHub still asks for an approving review before the merge."
    if case.facts.merges_itself:
        yield "Auto-merge is on."
    if runs := case.checks.failed_on_base:
        yield f"Also red on the base branch: {names_of(runs)}."
    if runs := case.checks.failed_optional:
        yield f"Optional checks failed: {names_of(runs)}."


def _kind(case: Situation, person: int, review: ReviewFact) -> Stance.Kind:
    if review.verdict == Verdict.DISMISSED:
        return Stance.Kind.DISMISSED
    if person not in case.talk.roles:
        is_approval = review.verdict == Verdict.APPROVE
        return Stance.Kind.COMMUNITY_APPROVAL if is_approval else Stance.Kind.COMMUNITY_OBJECTION
    approval = next((each for each in case.talk.approvals if each.person == person), None)
    if approval is None:
        stands = any(ask.person == person and ask.is_objection for ask in case.talk.asks)
        return Stance.Kind.OBJECTION if stands else Stance.Kind.OVERRULED
    if approval.outdated:
        return Stance.Kind.OUTDATED
    return Stance.Kind.FINAL_APPROVAL if approval.is_final else Stance.Kind.APPROVAL


def _flags(case: Situation, person: int, review: ReviewFact) -> Iterator[str]:
    timeline = case.timeline
    since_then = timeline.compare(review.head, case.facts.head)
    if review.verdict == Verdict.APPROVE and since_then in _SINCE_APPROVAL:
        yield _SINCE_APPROVAL[since_then]
    if person not in case.talk.roles and review.counts_on_github and review.verdict != Verdict.DISMISSED:
        yield "Has write access, so GitHub counts it, but is not on the roster"
    before = ["", *(push.head for push in timeline.pushes)]
    if any(
        push.actor == person and timeline.compare(former, push.head) == PushClass.CHANGED
        for former, push in zip(before, timeline.pushes, strict=False)
    ):
        yield "Also pushed code to this pull request"


def _all_news(case: Situation) -> Iterator[News]:
    for person, review in sorted(case.talk.verdicts.items()):
        dismissal = review.dismissal
        if dismissal and dismissal.by != person and person in case.talk.roles:
            events = case.timeline.of_kind(Event.Kind.REVIEW_DISMISSED)
            evidence = {event.person: event.event_id for event in events}.get(person)
            by = " by GitHub, after a push" if dismissal.is_by_push else ""
            yield News(person, f"Your review was dismissed{by}", dismissal.at, evidence)
    if (reopened := case.timeline.latest(Event.Kind.FINDING_REOPENED)) and case.facts.author is not None:
        yield News(
            case.facts.author, "A finding that you answered is open again", reopened.at, reopened.event_id
        )
    objections = [ask.made.at for ask in case.talk.asks if ask.is_objection]
    for approval in case.talk.approvals:
        if approval.is_final and objections and objections[-1] > case.talk.verdicts[approval.person].at:
            yield News(approval.person, "Changes were requested after you approved", objections[-1])
