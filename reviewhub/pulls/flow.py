"""With which side pull requests are or were, and what they waited for, as conditions for the database."""

from django.db.models import Case, Q, Value, When
from django.db.models.lookups import Exact

from reviewhub.pulls import piles
from reviewhub.pulls.models import PullRequest, Side, Stage, Stay, Stopwatch, Turn
from reviewhub.pulls.search_dates import DayRange, read_day
from reviewhub.pulls.search_terms import Filters, Term, choose

RESPONSES = {
    "given": Stopwatch.Result.REACHED,
    "awaited": Stopwatch.Result.WAITING,
    "none": Stopwatch.Result.DROPPED,
}
_OF_THE_PAST = ("closed", "merged", "open-on", "ready", "response", "reviewable", "rounds")


def present_side() -> Case:
    """Of an open pull request. Those with us are exactly those of `is:waiting`."""
    return Case(
        When(stage=Stage.UNKNOWN, then=Value(Side.UNKNOWN.value)),
        When(piles.is_with_project(), then=Value(Side.US.value)),
        When(~Q(stage=Stage.DRAFT) & piles.has(Turn.objects.all()), then=Value(Side.AUTHOR.value)),
        default=Value(Side.NEITHER.value),
    )


def filters() -> Filters:
    is_merged, is_open = Q(state=PullRequest.State.MERGED), Q(state=PullRequest.State.OPEN)
    return {
        "closed": lambda days: ~is_open & DayRange.read(days).has_time("closed_at"),
        "created": lambda days: DayRange.read(days).has_time("created_at"),
        "merged": lambda days: is_merged & DayRange.read(days).has_time("closed_at"),
        "open-on": _open_on,
        "ready": lambda days: _timed(Stopwatch.Goal.MERGE, DayRange.read(days).has_day("started_on")),
        "response": lambda name: _timed(
            Stopwatch.Goal.RESPONSE, Q(result=RESPONSES[choose(name, RESPONSES, "response:")])
        ),
        "reviewable": lambda days: _timed(Stopwatch.Goal.RESPONSE, DayRange.read(days).has_day("started_on")),
        "rounds": lambda name: _timed(
            Stopwatch.Goal.MERGE, Q(rounds=choose(name, Stopwatch.Rounds.values, "rounds:"))
        ),
        "side": _with_side,
        "updated": lambda days: DayRange.read(days).has_time("updated_at"),
    }


def looks_back(term: Term) -> bool:
    """It asks about the past, so closed pull requests are searched too."""
    is_dated_side = term.name == "side" and any("@" in value for value in term.values)
    return not term.is_negated and (is_dated_side or term.name in _OF_THE_PAST)


def _with_side(value: str) -> Q:
    name, is_dated, day = value.partition("@")
    side = choose(name, Side.values, "side:")
    if is_dated:
        return _open_on(day, Q(side=side))
    return Q(Exact(present_side(), side), state=PullRequest.State.OPEN)


def _open_on(text: str, *conditions: Q) -> Q:
    day = read_day(text)
    return piles.has(Stay.objects.filter(Q(until=None) | Q(until__gt=day), *conditions, since__lte=day))


def _timed(goal: Stopwatch.Goal, condition: Q) -> Q:
    return piles.has(Stopwatch.objects.filter(condition, goal=goal))
