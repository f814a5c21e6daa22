"""Tells a hand-off to the committers from all else that puts a pull request in that stage.

A stage is derived, so it also changes when we learn of an old approval, when the roster changes, and
round a rebase. So each approval can be news once at most, and is spent whether or not it is announced.
"""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from reviewhub.pulls.models import Event, Origin, PullRequest, SlackMessage, SpentApproval, Stage, Stance
from reviewhub.workflow.slack import notices
from reviewhub.workflow.turns.decision import Outcome

NEWS_FOR = timedelta(days=1)

_FOR_COMMITTERS = (Stance.Kind.APPROVAL, Stance.Kind.OUTDATED)
# A change of role could turn one of these into a reviewer's.
_OF_OTHERS = (Stance.Kind.COMMUNITY_APPROVAL, Stance.Kind.FINAL_APPROVAL)


def follow(pull: PullRequest, outcome: Outcome, *, is_quiet: bool) -> None:
    """The pull request still has its former stage. The caller holds its lock."""
    if not (pull.is_open and _reviews(outcome, *_FOR_COMMITTERS, *_OF_OTHERS)):
        return
    channels = list(pull.repository.slack_channels.exclude(hand_offs_since=None))
    if not channels:
        return
    is_catching_up = _were_reviews_unknown(pull) or not notices.is_read_through(pull.repository)
    was_ready, is_ready = (stage == Stage.READY_FOR_COMMITTER for stage in (pull.stage, outcome.stage))
    if is_ready and not was_ready and not is_quiet:
        fresh = _unspent_approvals(pull, outcome)
        if approval := (fresh.filter(origin=Origin.HERE) if is_catching_up else fresh).last():
            # A hold or an objection can keep it from the committers until long after the approval.
            at = max([approval.at, *(wait.since for wait in outcome.waits)])
            if at > timezone.now() - NEWS_FOR:
                listening = [each for each in channels if each.hand_offs_since and each.hand_offs_since <= at]
                notices.queue(listening, SlackMessage.Kind.READY, event=approval)
    kinds = (*_OF_OTHERS, *(_FOR_COMMITTERS if was_ready or is_ready or is_catching_up else ()))
    spent = [SpentApproval(review_id=review) for review in _reviews(outcome, *kinds)]
    SpentApproval.objects.bulk_create(spent, ignore_conflicts=True)


def _were_reviews_unknown(pull: PullRequest) -> bool:
    return pull.stage == Stage.UNKNOWN and bool(pull.outcome_fingerprint)


def _unspent_approvals(pull: PullRequest, outcome: Outcome) -> QuerySet[Event]:
    givings = pull.events.filter(review__in=_reviews(outcome, Stance.Kind.APPROVAL))
    return givings.exclude(review__in=SpentApproval.objects.filter(review__pull=pull).values("review"))


def _reviews(outcome: Outcome, *kinds: Stance.Kind) -> list[int]:
    return [each.review_id for each in outcome.positions if each.kind in kinds and each.review_id]
