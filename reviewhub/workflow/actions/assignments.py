from django.db import transaction
from django.utils import timezone

from reviewers.models import Person, Role
from reviewhub.pulls import work
from reviewhub.pulls.models import Assignment, Event, Origin, PullRequest
from reviewhub.workflow.actions import rosters
from reviewhub.workflow.actions.steps import begin, clean, record
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid
from reviewhub.workflow.staging import restage


@transaction.atomic
def assign(
    pull_id: int, *, actor: Person, handle: str, seen_head: str | None = None, enrol: bool = False
) -> Person:
    """Ask someone to review, or to review again. With `enrol`, an admin may pick from off the roster."""
    pull = begin(pull_id, actor, Policy.why_not_assign, seen_head)
    person = _reviewer_called(handle, pull, actor, enrol=enrol)
    current = pull.assignments.filter(person=person, origin=Origin.HERE).first()
    if current and (person == actor or not pull.reviews.filter(reviewer=person, at__gt=current.at).exists()):
        return person
    kind = Assignment.Kind.CLAIM if person == actor else Assignment.Kind.REQUEST
    pull.assignments.update_or_create(
        person=person, origin=Origin.HERE, defaults={"kind": kind, "at": timezone.now()}
    )
    record(pull, Event.Kind.ASSIGNED, actor, person=person)
    _conclude(pull, person)
    return person


@transaction.atomic
def unassign(pull_id: int, *, actor: Person, handle: str, seen_head: str | None = None) -> None:
    pull = begin(pull_id, actor, Policy.why_not_assign, seen_head)
    held = pull.assignments.filter(person__in=Person.objects.called(clean(handle)))
    if own := held.filter(origin=Origin.HERE).first():
        own.delete()
        record(pull, Event.Kind.UNASSIGNED, actor, person=own.person)
        _conclude(pull, own.person)
    elif held.exists():
        raise Invalid(f"{handle} was asked on GitHub. Withdraw the request there.")


def _reviewer_called(handle: str, pull: PullRequest, actor: Person, *, enrol: bool) -> Person:
    handle = clean(handle, if_empty="Choose a reviewer.")
    roster = pull.repository.roster
    people = Person.objects.called(handle)
    member = roster.members.active().filter(person__in=people).select_related("person").first()
    suggestion = pull.suggestions.filter(person__in=people).select_related("person").first()
    if people.filter(pulls=pull).exists() and (not member or member.person_id == pull.author_id):
        raise Invalid(f"{handle} wrote {pull}, and cannot review it. Choose someone else.")
    if member:
        return member.person
    # With no list to choose from, an admin's choice is how the roster grows.
    if suggestion and (enrol or (actor.is_admin and roster.is_provisional)):
        rosters.set_member(pull.repository, actor=actor, person=suggestion.person, role=Role.REVIEWER)
        return suggestion.person
    raise Invalid(f"{handle[:100]} is not on the roster. An admin can add them on the roster page.")


def _conclude(pull: PullRequest, person: Person) -> None:
    restage(pull)
    if pull.repository.roster.members.filter(person=person, capacity__isnull=False).exists():
        work.request_routing_of_all(pull.repository)
