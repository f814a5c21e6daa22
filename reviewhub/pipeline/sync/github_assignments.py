"""Stores who is expected to review, as GitHub has it. The caller holds the pull request's lock."""

from django.db.models import Exists, OuterRef

from reviewers.models import Person
from reviewhub.clients.github.values import RemotePull
from reviewhub.pipeline.sync.github_people import People
from reviewhub.pulls.models import Assignment, Delivery, Event, Origin, PullRequest
from reviewhub.workflow.gathering import is_machine

Kind = Assignment.Kind


def save(pull: PullRequest, remote: RemotePull, people: People) -> None:
    wanted = _without_unsent_withdrawals(pull, _on_github(remote, people))
    pull.assignments.filter(origin=Origin.SOURCE).exclude(person__in=wanted).delete()
    for person, kind in wanted.items():
        # A request has no time of its own; the timeline has it.
        asked = pull.events.filter(kind=Event.Kind.ASSIGNED, person=person).last()
        facts = {"kind": kind, "at": asked.at if asked else pull.created_at}
        pull.assignments.update_or_create(person=person, origin=Origin.SOURCE, defaults=facts)
    if remote.discussion and any(event.kind == Event.Kind.UNASSIGNED for event in remote.discussion.events):
        _end_those_removed(pull, [person for person, kind in wanted.items() if kind != Kind.CODE_OWNER])


def _on_github(remote: RemotePull, people: People) -> dict[Person, Kind]:
    """What a bot asks for is a hint, like a request to a code owner: no person chose that reviewer."""
    requesters = remote.discussion.requesters if remote.discussion else {}
    wanted = {people[account]: Kind.CLAIM for account in remote.assignees}
    for request in remote.requests:
        requester = people.get(requesters.get(request.reviewer))
        if request.is_for_code_owner or (requester and is_machine(requester)):
            wanted.setdefault(people[request.reviewer], Kind.CODE_OWNER)
        else:
            wanted[people[request.reviewer]] = Kind.REQUEST
    return wanted


def _without_unsent_withdrawals(pull: PullRequest, wanted: dict[Person, Kind]) -> dict[Person, Kind]:
    unsent = pull.deliveries.filter(state=Delivery.State.SENDING, event__kind=Event.Kind.UNASSIGNED)
    withdrawn = set(unsent.values_list("event__person", flat=True)) if wanted else set()
    return {person: kind for person, kind in wanted.items() if person.pk not in withdrawn}


def _end_those_removed(pull: PullRequest, still_wanted: list[Person]) -> None:
    """A request or claim that was made here ends when somebody later removes it on GitHub."""
    removals = pull.events.filter(
        kind=Event.Kind.UNASSIGNED, origin=Origin.SOURCE, person=OuterRef("person"), at__gt=OuterRef("at")
    )
    pull.assignments.filter(Exists(removals), origin=Origin.HERE).exclude(person__in=still_wanted).delete()
