"""Assignments that follow a plan. A plan ages, so each is checked again under its locks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import transaction

from reviewers.models import Person
from reviewhub.pulls import unclaimed
from reviewhub.pulls.models import Event, Origin, PullRequest, Repository
from reviewhub.workflow.actions import assignments
from reviewhub.workflow.actions.steps import begin, clean_name, is_repeat
from reviewhub.workflow.distribution import LeftOut, check_selection
from reviewhub.workflow.openings import Crew, Opening
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Outdated, Refused


class Choice(NamedTuple):
    number: int
    seen_head: str
    handle: str


@dataclass
class Outcome:
    assigned: list[tuple[PullRequest, Person]] = field(default_factory=list)
    skipped: list[LeftOut] = field(default_factory=list)


def distribute(repository: Repository, *, actor: Person, choices: Sequence[Choice]) -> Outcome:
    """Each choice is a transaction of its own, so one refusal does not undo the rest."""
    numbers = [choice.number for choice in choices]
    check_selection(repository, actor, numbers)
    pulls = {pull.number: pull for pull in repository.pulls.filter(number__in=numbers)}
    crew, outcome = Crew.of(repository.roster), Outcome()
    for number, seen_head, handle in choices:
        try:
            person = crew.called(clean_name(handle, if_empty="Choose a reviewer."))
            _assign_as_previewed(pulls[number].pk, actor, person, seen_head)
        except Refused as refusal:
            outcome.skipped.append(LeftOut(pulls[number], str(refusal)))
        else:
            outcome.assigned.append((pulls[number], person))
    return outcome


@transaction.atomic
def assign_automatically(pull_id: int, *, person: Person) -> None:
    pull = PullRequest.objects.locked(pull_id)
    if not unclaimed.due_for_automatic_assignment(pull.repository).filter(pk=pull_id).exists():
        raise Outdated(f"{pull} is no longer due to be assigned.")
    evidence = _checked_opening(pull, person).evidence.get(person.pk)
    if evidence is None:
        raise Outdated(f"Nothing speaks for {person} any more.")
    why = " ".join(f"{reason}." for reason in evidence.reasons)
    assignments.ask_to_review(pull, Origin.AUTOMATIC, person, why=why)
    assignments.conclude(pull, person)


@transaction.atomic
def _assign_as_previewed(pull_id: int, actor: Person, person: Person, seen_head: str) -> None:
    pull = begin(pull_id, actor, Policy.why_not_assign, seen_head)
    if is_repeat(pull, Event.Kind.ASSIGNED, actor, person=person):
        return  # confirming twice is confirming once
    _checked_opening(pull, person)
    assignments.ask_to_review(pull, actor, person)
    assignments.conclude(pull, person)


def _checked_opening(pull: PullRequest, person: Person) -> Opening:
    roster, [opening] = pull.repository.roster, Opening.all_of(PullRequest.objects.filter(pk=pull.pk))
    # Or else two plans at once could each give them their last place.
    roster.members.select_for_update(no_key=True).filter(person=person).first()
    if reason := opening.why_closed or opening.why_not(person, Crew.of(roster)):
        raise Outdated(reason)
    return opening
