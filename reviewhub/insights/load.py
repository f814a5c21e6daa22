"""What each person holds now, and what waits in the pools. Nothing here ranks people or times them."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import F
from django.urls import reverse
from django.utils.http import urlencode

from reviewers import availability
from reviewers.availability import Availability
from reviewers.models import Person, Role
from reviewhub.insights.figures import Cell, Chart, Column, Figure, Fill, Row
from reviewhub.insights.scope import Scope
from reviewhub.insights.tallies import tally
from reviewhub.pulls.coverage import held_reviews
from reviewhub.pulls.models import Pool, PullRequest, Repository, Turn
from reviewhub.pulls.search_terms import term
from reviewhub.pulls.sharing import Sharing

_ROLES = {Pool.REVIEWERS: Role.REVIEWER, Pool.COMMITTERS: Role.COMMITTER}
_LATENESS = {
    Column("Overdue", fill=Fill.STRIPED): "promise:overdue",
    Column("Update due", fill=Fill.SOLID): "promise:due",
    Column("On time", fill=Fill.PALE): "-promise:due,overdue",
}


@dataclass(frozen=True)
class _Work:
    """Numbers of open pull requests, by person id."""

    held: Counter[tuple[int, int]]  # With a repository's id.
    held_on_turn: Counter[int]
    other_turns: Counter[int]


def figures(scope: Scope) -> list[Figure]:
    repository = scope.repository
    held = held_reviews(repository.roster)
    team = availability.of(repository.roster, Counter(person for person, _ in held))
    return [_people(scope, team, _work(scope, held)), _pools(scope, team)]


def _work(scope: Scope, held: set[tuple[int, int]]) -> _Work:
    shared = PullRequest.objects.open().filter(repository__roster=scope.repository.roster_id)
    homes = dict(shared.values_list("pk", "repository"))
    named = Turn.objects.filter(pull__repository=scope.repository, pull__state=PullRequest.State.OPEN)
    named = named.filter(person__isnull=False).exclude(person=F("pull__author"))
    turns = set(named.order_by().values_list("person", "pull"))
    return _Work(
        held=Counter((person, homes[pull]) for person, pull in held if pull in homes),
        held_on_turn=Counter(person for person, _ in turns & held),
        other_turns=Counter(person for person, _ in turns - held),
    )


def _people(scope: Scope, team: dict[int, Availability], work: _Work) -> Figure:
    sharing = Sharing.seen_by(scope.viewer, scope.repository)
    people = sorted(Person.objects.filter(pk__in=team), key=lambda person: str(person).casefold())
    columns = [
        Column("Their turn", fill=Fill.SOLID),
        Column("Waiting on others", fill=Fill.STRIPED),
        *(Column(f"In {other}", fill=Fill.DOTTED) for other in sharing.others),
        *([Column("In private repositories", fill=Fill.DOTTED)] if sharing.has_hidden else []),
        Column("Room left", fill=Fill.PALE),
        Column("Capacity"),
        Column("Other turns"),
    ]
    return Figure(
        "people",
        "Reviews that each person holds",
        "Person",
        columns,
        [_row(scope.repository, sharing, person, team[person.pk], work) for person in people],
        chart=Chart.BARS,
        summary="In alphabetical order. It shows who has room today, and says nothing of speed or merit.",
        notes=[
            "A person holds the open pull requests that they are assigned, or are to review again.",
            "Other turns take no capacity: a final look offered by area, a merge, a design question.",
        ],
        when_empty="Nobody is on the roster yet.",
    )


def _row(repository: Repository, sharing: Sharing, person: Person, state: Availability, work: _Work) -> Row:
    name = f"@{person}" if str(person).lower() in Pool.values else str(person)
    holder, turn = term("holder", name), term("turn", name)
    here, on_turn = work.held[person.pk, repository.pk], work.held_on_turn[person.pk]
    elsewhere = {other: work.held[person.pk, other.pk] for other in sharing.others}
    cells = [
        Cell(on_turn, f"{holder} {turn}"),
        Cell(here - on_turn, f"{holder} -{turn}"),
        *(
            Cell(number, address=f"{other.get_absolute_url()}?{urlencode({'q': holder})}")
            for other, number in elsewhere.items()
        ),
        *([Cell(state.load - here - sum(elsewhere.values()))] if sharing.has_hidden else []),
        Cell(_room(state)),
        Cell("no limit" if state.capacity is None else state.capacity),
        Cell(work.other_turns[person.pk], f"{turn} -{holder} -{term('author', name)}"),
    ]
    profile = reverse("profile", args=[repository.full_name, person.pk])
    return Row(str(person), cells, profile, " · ".join(filter(None, [state.role.label, state.obstacle])))


def _room(state: Availability) -> int | str:
    if state.obstacle:
        return 0
    return "no limit" if state.capacity is None else state.capacity - state.load


def _pools(scope: Scope, team: dict[int, Availability]) -> Figure:
    searches = {pool: [f"turn:{pool} {lateness}" for lateness in _LATENESS.values()] for pool in Pool}
    cells = tally(scope, (search for each in searches.values() for search in each))
    rows = [
        Row(pool.label, [cells[search] for search in each], note=_who_is_free(team, _ROLES[pool]))
        for pool, each in searches.items()
    ]
    summary = (
        "Offered to everyone with the role. Nobody has taken these on, or whoever has is away or silent."
    )
    return Figure(
        "pools", "Waiting in the pools", "Pool", [*_LATENESS], rows, chart=Chart.BARS, summary=summary
    )


def _who_is_free(team: dict[int, Availability], role: Role) -> str:
    members = [state for state in team.values() if state.role == role]
    free = sum(not state.obstacle for state in members)
    return f"{free:,} of {len(members):,} can take more" if members else "Nobody has this role"
