"""The queue's search, in GitHub's style."""

import difflib
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet

from reviewers.models import Person
from reviewhub.analysis.report import Severity
from reviewhub.errors import BadInput
from reviewhub.pulls import piles
from reviewhub.pulls.models import (
    Assignment,
    Ci,
    Escalation,
    Expedite,
    Label,
    Pool,
    PullArea,
    PullRequest,
    Review,
    Stage,
    Task,
    Turn,
    Urgency,
)
from reviewhub.pulls.models.pull_requests import PullRequestQuerySet
from reviewhub.pulls.models.repositories import Viewer

MOST_TERMS = 50

_TOKEN = re.compile(r'(?:"[^"]*"?|[^\s"])+')
# `std::vector`, `https://…` and `fix:` are words, not filters.
_FILTER = re.compile(r"(?P<name>[A-Za-z][A-Za-z-]*):(?![:/])(?P<values>.+)")
_VALUE = re.compile(r'(?:"[^"]*"?|[^,"])+')
_STATES = {
    "open": Q(state=PullRequest.State.OPEN),
    "closed": ~Q(state=PullRequest.State.OPEN),
    "merged": Q(state=PullRequest.State.MERGED),
    "unmerged": Q(state=PullRequest.State.CLOSED),
}


@dataclass(frozen=True)
class Term:
    text: str
    is_negated: bool
    name: str  # Empty for plain words.
    values: tuple[str, ...]

    @property
    def names_a_state(self) -> bool:
        values = {value.lower() for value in self.values}
        if self.name == "is":
            return not values.isdisjoint(_STATES)
        return (
            self.name == "stage"
            and not self.is_negated
            and not values.isdisjoint([Stage.MERGED, Stage.CLOSED])
        )


class Search:
    """Terms must all hold; the comma-separated values of one term are alternatives."""

    def __init__(self, query: str, viewer: Viewer) -> None:
        if len(query) > (limit := settings.LIMITS.query_characters):
            raise BadInput(f"A search can have at most {limit:,} characters. Shorten it.")
        self.viewer = viewer
        self.terms = list(_parse(query.replace("\0", "").replace("“", '"').replace("”", '"')))
        if sum(len(term.values) for term in self.terms) > MOST_TERMS:
            raise BadInput(f"A search can have at most {MOST_TERMS} terms. Shorten it.")
        self._conditions = [self._condition(term) for term in self.terms]

    @property
    def text(self) -> str:
        return " ".join(term.text for term in self.terms)

    def apply(self, pulls: PullRequestQuerySet) -> PullRequestQuerySet:
        """Only open pull requests, unless a term says otherwise."""
        names_a_state = any(term.names_a_state for term in self.terms)
        return (pulls if names_a_state else pulls.open()).filter(*self._conditions)

    def _condition(self, term: Term) -> Q:
        filters: dict[str, Callable[[str], Q]] = {
            "area": _in_area,
            "author": lambda name: Q(author__in=self._people(name)),
            "base": lambda branch: Q(base_branch=branch),
            "ci": _with_ci,
            "inbox": self._in_inbox,
            "is": _with_trait,
            "label": _with_label,
            "no": _without,
            "reviewer": self._with_reviewer,
            "severity": _with_severity,
            "stage": lambda stage: Q(stage=_choose(stage, Stage.values, "stage:")),
            "task": lambda task: piles.has(Turn.objects.filter(task=_choose(task, Task.values, "task:"))),
            "turn": self._with_turn,
        }
        if term.name and term.name not in filters:
            raise BadInput(
                f"There is no filter `{term.name}:`.{_did_you_mean(term.name, filters, '{}:')} "
                f"Use {', '.join(f'`{name}:`' for name in filters)}, or put the text in quotes."
            )
        condition = reduce(or_, map(filters.get(term.name, _with_words), term.values))
        return ~condition if term.is_negated else condition

    def _people(self, name: str) -> QuerySet[Person]:
        if name.lower() != "@me":
            return Person.objects.called(name)
        return Person.objects.filter(pk=self._me().pk)

    def _me(self, refusal: str = "Sign in to search for `@me`, or give a handle.") -> Person:
        if not isinstance(self.viewer, Person):
            raise BadInput(refusal)
        return self.viewer

    def _in_inbox(self, name: str) -> Q:
        pile = piles.Pile(_choose(name, piles.Pile.values, "inbox:"))
        return piles.in_pile(self._me("Sign in to search your inbox."), pile)

    def _with_reviewer(self, name: str) -> Q:
        assigned = Assignment.objects.filter(pull=OuterRef("pk"), person__in=self._people(name))
        reviewed = Review.objects.filter(pull=OuterRef("pk"), reviewer__in=self._people(name))
        return Q(Exists(assigned.exclude(kind=Assignment.Kind.CODE_OWNER))) | Q(
            Exists(reviewed.exclude(reviewer=OuterRef("author")))
        )

    def _with_turn(self, name: str) -> Q:
        if name.lower() == "@me":
            return piles.is_turn_of(self._me())
        pool = name.lower().removeprefix("pool:")
        holder = Q(pool=pool) if pool in Pool.values else Q(person__in=self._people(name))
        return Q(Exists(Turn.objects.filter(holder, pull=OuterRef("pk"))))


def _parse(query: str) -> Iterator[Term]:
    for token in _TOKEN.findall(query):
        is_negated = token.startswith("-") and len(token) > 1
        body = token[1:] if is_negated else token
        match = _FILTER.fullmatch(body)
        raw_values = _VALUE.findall(match["values"]) if match else [body]
        if values := tuple(value for raw in raw_values if (value := raw.replace('"', ""))):
            yield Term(token, is_negated, match["name"].lower() if match else "", values)


def _with_words(words: str) -> Q:
    number = re.fullmatch(r"(#?)([0-9]{1,9})", words)
    if number and number[1]:
        return Q(number=int(number[2]))
    in_text = Q(title__icontains=words) | Q(body__icontains=words)
    return in_text | Q(number=int(number[2])) if number else in_text


def _with_trait(name: str) -> Q:
    traits = _STATES | {
        "draft": Q(stage=Stage.DRAFT),
        "conflicting": Q(has_conflict=True),
        "failing": Q(ci=Ci.FAILED),
        "expedited": piles.has(Expedite.objects.in_force()),
        "overdue": Q(urgency__gte=Urgency.OVERDUE),
        "escalated": piles.has(Escalation.objects.open()),
        "waiting": piles.is_with_project(),
        "pr": Q(pk__isnull=False),  # GitHub puts it in every query
    }
    return traits[_choose(name, traits, "is:")]


def _with_ci(name: str) -> Q:
    state = _choose(name, [*Ci.values, "unknown"], "ci:")
    return Q(ci="" if state == "unknown" else state)


def _with_severity(name: str) -> Q:
    spellings = {spelling.lower(): level for level in Severity for spelling in (level.value, level.label)}
    return Q(**{f"{spellings[_choose(name, spellings, 'severity:')].lower()}__gt": 0})


def _with_label(name: str) -> Q:
    return Q(Exists(Label.objects.filter(pulls=OuterRef("pk"), name__iexact=name)))


def _in_area(name: str) -> Q:
    is_named = Q(area__slug__iexact=name) | Q(area__name__iexact=name)
    return Q(Exists(PullArea.objects.filter(is_named, pull=OuterRef("pk"))))


def _without(name: str) -> Q:
    rows = {"area": PullArea.objects.all()}
    return ~piles.has(rows[_choose(name, rows, "no:")])


def _choose(value: str, options: Collection[str], prefix: str) -> str:
    choice = value.lower().replace("-", "_").replace(" ", "_")
    if choice not in options:
        raise BadInput(
            f"`{prefix}{value}` is not known.{_did_you_mean(choice, options, prefix + '{}')} "
            f"Use one of {', '.join(f'`{option}`' for option in options)}."
        )
    return choice


def _did_you_mean(value: str, options: Collection[str], form: str) -> str:
    close = [option for option in options if option.startswith(value)]
    close = close or difflib.get_close_matches(value, options, n=1)
    return f" Did you mean `{form.format(close[0])}`?" if close else ""
