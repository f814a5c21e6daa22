"""The preview of a balanced assignment. It changes nothing; `actions.distributions` applies it."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from reviewers.availability import Availability
from reviewers.balancing import balance
from reviewers.models import Person
from reviewhub.pulls.models import PullRequest, Repository
from reviewhub.workflow.openings import Crew, Opening
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, forbid

MOST_AT_ONCE = 100


@dataclass(frozen=True)
class Row:
    opening: Opening
    person: Person | None  # None once it has been dropped.
    reasons: list[str]
    takers: list[Person]  # All who could have it, the best fit first.

    @property
    def pull(self) -> PullRequest:
        return self.opening.pull

    @property
    def is_guess(self) -> bool:
        return self.person is not None and self.person.pk not in self.opening.evidence


class LeftOut(NamedTuple):
    pull: PullRequest
    reason: str


@dataclass(frozen=True)
class Load:
    person: Person
    state: Availability
    added: int

    @property
    def after(self) -> int:
        return self.state.load + self.added

    @property
    def excess(self) -> int:
        """How many of those added would be skipped for want of room."""
        capacity = self.state.capacity
        return 0 if capacity is None else min(self.added, max(0, self.after - capacity))


@dataclass(frozen=True)
class Preview:
    rows: list[Row]
    left_out: list[LeftOut]
    loads: list[Load]

    @property
    def count(self) -> int:
        return sum(load.added for load in self.loads)

    @property
    def guesses(self) -> int:
        return sum(row.is_guess for row in self.rows)


def check_selection(repository: Repository, actor: Person, numbers: Collection[int]) -> None:
    forbid(Policy.of(actor, repository).why_not_triage())
    if not numbers:
        raise Invalid("Select some pull requests first.")
    if len(numbers) > MOST_AT_ONCE:
        raise Invalid(f"Distribute at most {MOST_AT_ONCE} pull requests at once.")
    if len(set(numbers)) < len(numbers):
        raise Invalid("Name each pull request only once.")
    known = repository.pulls.filter(number__in=numbers).values_list("number", flat=True)
    if unknown := set(numbers) - set(known):
        raise Invalid(f"{repository} has no pull request {min(unknown)}.")


def preview(
    repository: Repository,
    numbers: Collection[int],
    *,
    actor: Person,
    chosen: Mapping[int, str] | None = None,
    drops_guesses: bool = False,
) -> Preview:
    """`chosen` takes the place of the plan: by number a handle, or an empty text for nobody."""
    check_selection(repository, actor, numbers)
    crew, openings = Crew.of(repository.roster), Opening.all_of(repository.pulls.filter(number__in=numbers))
    wanting = [opening for opening in openings if not opening.why_closed]
    planned = balance([opening.need for opening in wanting], crew.team)
    picks = {opening.pull.number: person for opening, person in zip(wanting, planned, strict=True)}
    rows, left_out = [], []
    for opening in openings:
        number, takers = opening.pull.number, _takers(opening, crew)
        if chosen and number in chosen and number in picks and takers:
            person = next((each for each in takers if str(each) == chosen[number]), None)
        elif pick := picks.get(number):
            person = crew.people[pick]
        else:
            left_out.append(LeftOut(opening.pull, opening.why_closed or _why_nobody(opening, takers)))
            continue
        if drops_guesses and person and person.pk not in opening.evidence:
            person = None
        rows.append(Row(opening, person, _reasons(opening, person, takers), takers))
    return Preview(rows, left_out, _loads(rows, crew))


def _takers(opening: Opening, crew: Crew) -> list[Person]:
    people = (crew.people[person] for person in opening.need.takers(crew.team))
    return sorted(people, key=lambda person: (-opening.need.fits.get(person.pk, 0), str(person).lower()))


def _reasons(opening: Opening, person: Person | None, takers: list[Person]) -> list[str]:
    if person is None:
        return []
    if row := opening.evidence.get(person.pk):
        return list(row.reasons)
    if takers[0].pk in opening.evidence:
        return [f"No evidence for this code, but has room. {takers[0]} knows it better"]
    return ["No evidence for this code, but has room"]


def _why_nobody(opening: Opening, takers: list[Person]) -> str:
    if takers:
        return "Everyone who could take it reaches capacity with the more pressing ones."
    who = "No committer" if opening.need.is_final_look else "Nobody on the roster"
    return f"{who} is free to take it."


def _loads(rows: list[Row], crew: Crew) -> list[Load]:
    added = Counter(row.person.pk for row in rows if row.person)
    loads = (Load(person, crew.team[pk], added[pk]) for pk, person in crew.people.items())
    return sorted(loads, key=lambda load: (not load.added, str(load.person).lower()))
