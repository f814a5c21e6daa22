"""Ends snoozes early, for news that their owners would want."""

from reviewhub.pulls.models import Event, PullRequest, Snooze
from reviewhub.workflow.gathering import is_machine
from reviewhub.workflow.turns import markers
from reviewhub.workflow.turns.facts import Facts
from reviewhub.workflow.turns.pushes import PushClass, compare

_ADDRESSING = (Event.Kind.HANDED_OVER, Event.Kind.ESCALATED)


def end_snoozes(pull: PullRequest, facts: Facts) -> None:
    for snooze in pull.snoozes.select_related("person"):
        is_edited = compare(snooze.head, facts.head, facts.diffs) == PushClass.CHANGED
        if is_edited or not pull.is_open or _is_called_on(snooze):
            snooze.delete()


def _is_called_on(snooze: Snooze) -> bool:
    """By a person. Bots mention everybody."""
    since = Event.objects.filter(pull=snooze.pull_id, at__gt=snooze.at).exclude(actor=snooze.person)
    return any(
        (event.kind in _ADDRESSING and event.person_id == snooze.person_id)
        or markers.mentions(event.review.body if event.review else event.text, snooze.person.handle)
        for event in since.select_related("actor", "review")
        if event.actor and not is_machine(event.actor)
    )
