"""Decides which of people's actions go to GitHub. `pipeline.deliver` sends them."""

from reviewhub.accounts.models import GitHubToken
from reviewhub.pulls import overlay, work
from reviewhub.pulls.models import Delivery, Event, Topic

Kind = Event.Kind

WRITING_WAS_OFF = "Writing to GitHub was off for this repository."

# With any other credential, these would be the words of a bot.
IN_OWN_NAME = frozenset({Kind.REVIEWED, Kind.MARKED_READY, Kind.COMMENTED})
IN_OUR_NAME = frozenset(
    {
        Kind.ASSIGNED,
        Kind.UNASSIGNED,
        Kind.ASSIGNEE_ADDED,
        Kind.ASSIGNEE_REMOVED,
        Kind.LABELED,
        Kind.UNLABELED,
        Kind.CI_REQUESTED,
        Kind.CLOSED_AS_DUPLICATE,
        Kind.REOPENED,
        Kind.SENT_BACK,
        Kind.REVIEW_DISMISSED,
        Kind.ESCALATED,
        Kind.ESCALATION_ANSWERED,
    }
)


def post(topic: Topic, event: Event) -> None:
    """In the action's own transaction, so that neither can exist without the other."""
    if topic.repository.is_on_github and event.kind in IN_OWN_NAME | IN_OUR_NAME:
        reason = why_not_send(event)
        state = Delivery.State.KEPT if reason else Delivery.State.SENDING
        topic.deliveries.create(event=event, state=state, reason=reason or "")
        if not reason:
            work.request_delivery(topic)


def why_not_send(event: Event) -> str | None:
    since = event.repository.writes_since
    if since is None or event.at < since:
        return WRITING_WAS_OFF
    if event.kind in IN_OWN_NAME and not GitHubToken.objects.usable().filter(person=event.actor_id).exists():
        return no_token(event)
    return "A later action has replaced it." if _is_overtaken(event) else None


def no_token(event: Event) -> str:
    return f"{event.actor} had not signed in with GitHub, and nobody else can speak for them there."


def _is_overtaken(event: Event) -> bool:
    """Sent now, it would undo something newer. What is yet to be sent follows it, so is safe."""
    unsent = [Delivery.State.SENDING]
    if event.kind not in overlay.REVIEWINGS:  # a newer verdict stands here even if GitHub never gets it
        unsent.append(Delivery.State.REFUSED)
    return overlay.later_on_same_matter(event).exclude(delivery__state__in=unsent).exists()
