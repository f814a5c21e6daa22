"""Shares pull requests out among reviewers. It is a minimum-cost flow, found by shortest augmenting paths."""

from collections import Counter, deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil

from reviewers.availability import Availability
from reviewers.models import Role

Team = Mapping[int, Availability]

# How many more than an even share an expert may be given.
LEEWAY = 1

# Whole numbers, so that ties are exact. Each of the last three outweighs any sum of those before it.
_PERFECT_FIT = 1_000
_OPEN_REVIEW = 100
_NO_EVIDENCE = 10**9
_OVER_SHARE = 10**18
_LAST_RESORT = 10**27


@dataclass(frozen=True)
class Need:
    """A pull request's want of one more person. People are ids."""

    fits: Mapping[int, float] = field(default_factory=dict)  # From 0 to 1, for those with evidence.
    barred: Collection[int] = ()
    is_final_look: bool = False

    def takers(self, team: Team) -> list[int]:
        """Those who may be given it, and are free."""
        return [
            person
            for person, state in sorted(team.items())
            if person not in self.barred
            and not state.obstacle
            and (state.role == Role.COMMITTER or not self.is_final_look)
        ]


def balance(needs: Sequence[Need], team: Team, *, needs_evidence: bool = False) -> list[int | None]:
    """A person for each need. As many are met as can be, and where room is short, the earlier ones.

    Among such plans it prefers, in this order: to spare committers first looks, to keep everyone near an
    even share, to have evidence for each pick, and good fits among people with little load.
    """
    costs = [_costs(need, team, needs_evidence) for need in needs]
    plan = _Plan(costs, team)
    for index in range(len(needs)):
        plan.place(index)
    return [plan.holders.get(index) for index in range(len(needs))]


def _costs(need: Need, team: Team, needs_evidence: bool) -> dict[int, int]:
    takers = [person for person in need.takers(team) if person in need.fits or not needs_evidence]
    reviewers = [person for person in takers if team[person].role == Role.REVIEWER]
    reviewer_fits = any(person in need.fits for person in reviewers)

    def cost(person: int) -> int:
        fit = need.fits.get(person)
        can_be_spared = team[person].role == Role.COMMITTER and reviewers and (reviewer_fits or fit is None)
        misfit = _NO_EVIDENCE if fit is None else round((1 - fit) * _PERFECT_FIT)
        return misfit + (_LAST_RESORT if can_be_spared else 0)

    return {person: cost(person) for person in takers}


class _Plan:
    """Always the cheapest way to meet the needs that it has met."""

    def __init__(self, costs: Sequence[Mapping[int, int]], team: Team) -> None:
        self._costs, self._team = costs, team
        self._shares = _shares(costs, team)
        self.holders: dict[int, int] = {}

    def place(self, need: int) -> None:
        """Give it to someone, who may pass one of theirs to another, and so on to a person with room."""
        totals, gets = self._cheapest_chains(need)
        taken = Counter(self.holders.values())
        ends = [person for person in totals if self._has_room(person, taken[person])]
        person = min(ends, key=lambda end: totals[end] + self._strain(end, taken[end]), default=None)
        while person is not None:
            moved = gets[person]
            self.holders[moved], person = person, self.holders.get(moved)

    def _cheapest_chains(self, need: int) -> tuple[dict[int, int], dict[int, int]]:
        """By person, the least that it costs to leave them with one more, and which need they then get."""
        totals = dict(self._costs[need])
        gets = dict.fromkeys(totals, need)
        givers = deque(totals)
        while givers:
            giver = givers.popleft()
            for held in (held for held, holder in self.holders.items() if holder == giver):
                without = totals[giver] - self._costs[held][giver]
                for taker, cost in self._costs[held].items():
                    if taker not in totals or without + cost < totals[taker]:
                        totals[taker], gets[taker] = without + cost, held
                        if taker not in givers:
                            givers.append(taker)
        return totals, gets

    def _has_room(self, person: int, taken: int) -> bool:
        state = self._team[person]
        return state.capacity is None or state.load + taken < state.capacity

    def _strain(self, person: int, taken: int) -> int:
        """The cost of one more for them."""
        excess = max(0, taken + 1 - self._shares[person])
        return (self._team[person].load + taken) * _OPEN_REVIEW + excess * _OVER_SHARE


def _shares(costs: Sequence[Mapping[int, int]], team: Team) -> Counter[int]:
    """Each person's even part of the needs, or more if it takes more to reach the mean load."""
    people = {person for offers in costs for person, cost in offers.items() if cost < _LAST_RESORT}
    if not people:
        return Counter()
    work = sum(map(bool, costs))
    even = ceil(work / len(people))
    mean = ceil((work + sum(team[person].load for person in people)) / len(people))
    return Counter({person: max(even, mean - team[person].load) + LEEWAY for person in people})
