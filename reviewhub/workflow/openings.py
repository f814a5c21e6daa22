"""Reads stored rows as the values that balancing takes: what each pull request needs, and who is free."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from django.db.models import F, Prefetch, QuerySet

from reviewers import availability
from reviewers.availability import Availability
from reviewers.balancing import Need
from reviewers.models import Person, Role, Roster
from reviewers.picks import HAS_RELEASED, IS_AUTHOR
from reviewhub.pulls import queue, unclaimed
from reviewhub.pulls.coverage import review_load
from reviewhub.pulls.models import Event, PullRequest, Stage, Stance, Suggestion
from reviewhub.workflow.gathering import is_machine
from reviewhub.workflow.refusals import Invalid

_WHY_NOT_IN_STAGE = {
    Stage.DRAFT: "It is a draft.",
    Stage.ON_HOLD: "It is on hold.",
    Stage.WAITING_ON_AUTHOR: "It is waiting for its author.",
    Stage.APPROVED: "It has its final approval.",
    Stage.UNKNOWN: "Its reviews have not been read yet.",
    Stage.MERGED: "It is merged.",
    Stage.CLOSED: "It is closed.",
}


@dataclass(frozen=True)
class Crew:
    """A roster's people as they are at this moment, by id."""

    people: dict[int, Person]
    team: dict[int, Availability]

    @classmethod
    def of(cls, roster: Roster) -> Self:
        team = availability.of(roster, review_load(roster))
        # A plan names its people, so of namesakes only one takes part: the one with the handle.
        members = sorted(Person.objects.filter(pk__in=team), key=lambda each: (bool(each.handle), -each.pk))
        by_name = {str(each).lower(): each for each in members if not is_machine(each)}
        people = {each.pk: each for each in sorted(by_name.values(), key=lambda each: each.pk)}
        return cls(people, {pk: team[pk] for pk in people})

    def called(self, handle: str) -> Person:
        name = handle.strip().removeprefix("@").lower()
        if person := next((each for each in self.people.values() if str(each).lower() == name), None):
            return person
        raise Invalid(f"{handle[:100]} is not on the roster.")


@dataclass(frozen=True)
class Opening:
    """A pull request, as a place for one more person."""

    pull: PullRequest
    evidence: dict[int, Suggestion]  # By person id.
    releases: Collection[Event]
    is_unclaimed: bool
    has_bad_rebase: bool

    @classmethod
    def all_of(cls, pulls: QuerySet[PullRequest]) -> list[Self]:
        """The most pressing first, in a fixed number of queries."""
        releases = unclaimed.releases()
        rows = (
            pulls.annotate(
                is_unclaimed=unclaimed.wants_first_look() | unclaimed.wants_final_look(),
                has_bad_rebase=unclaimed.has_bad_rebase(),
            )
            .select_related("repository__roster", "author")
            .prefetch_related("suggestions", "stances", "turns", Prefetch("events", releases, "releases"))
            .prefetch_related(Prefetch("suggestions", unclaimed.evidence(), "backed"))
            .defer("body", "paths")
            .order_by(*queue.most_pressing_first(F("waiting_since")))
        )
        return [
            cls(
                pull,
                {row.person_id: row for row in vars(pull)["backed"]},
                vars(pull)["releases"],
                pull.is_unclaimed,
                pull.has_bad_rebase,
            )
            for pull in rows
        ]

    @cached_property
    def need(self) -> Need:
        fits = {person: row.fit for person, row in self.evidence.items()}
        return Need(fits, self._barred, is_final_look=self.pull.stage == Stage.READY_FOR_COMMITTER)

    @property
    def why_closed(self) -> str | None:
        """Why nobody is to be given it."""
        pull = self.pull
        if reason := _WHY_NOT_IN_STAGE.get(Stage(pull.stage)):
            return reason
        if not self.is_unclaimed:
            is_with_author = all(turn.person_id == pull.author_id for turn in pull.turns.all())
            return (
                _WHY_NOT_IN_STAGE[Stage.WAITING_ON_AUTHOR] if is_with_author else "Somebody has taken it on."
            )
        if self.has_bad_rebase:
            return "It looks like a bad rebase, so its files do not tell who should review it."
        if not (pull.routed_epoch or pull.suggestions.all()):
            return "Its suggestions are not ready yet."
        return None

    def why_not(self, person: Person, crew: Crew) -> str | None:
        """Why this person is not to be given it."""
        state = crew.team.get(person.pk)
        if state is None:
            return f"{person} is not on the roster."
        if self.need.is_final_look and state.role != Role.COMMITTER:
            return f"It needs its final look, and {person} is not a committer."
        obstacle = self._barred.get(person.pk) or state.obstacle
        return f"{person}: {obstacle}." if obstacle else None

    @cached_property
    def _barred(self) -> dict[int, str]:
        pull = self.pull
        aliases = [row.person_id for row in pull.suggestions.all() if row.obstacle.startswith(IS_AUTHOR)]
        approvers = [each.person_id for each in pull.stances.all() if each.kind == Stance.Kind.APPROVAL]
        groups: dict[str, Collection[int | None]] = {
            HAS_RELEASED: [event.person_id for event in self.releases],
            "Has handed it off": approvers,
            IS_AUTHOR: [pull.author_id, *aliases],
        }
        return {person: why for why, people in groups.items() for person in people if person}
