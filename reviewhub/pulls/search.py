"""The filters of the queue's search."""

from django.db.models import Exists, OuterRef, Q

from reviewers.models import Area
from reviewhub.analysis.report import Severity
from reviewhub.pulls import coverage, flow, piles, promises
from reviewhub.pulls.models import (
    Analysis,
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
from reviewhub.pulls.search_related import with_related
from reviewhub.pulls.search_terms import BaseSearch, Filters, Term, choose

_STATES = {
    "open": Q(state=PullRequest.State.OPEN),
    "closed": ~Q(state=PullRequest.State.OPEN),
    "merged": Q(state=PullRequest.State.MERGED),
    "unmerged": Q(state=PullRequest.State.CLOSED),
}


class Search(BaseSearch):
    def apply(self, pulls: PullRequestQuerySet) -> PullRequestQuerySet:
        """Only open pull requests, unless a term says otherwise."""
        return (pulls if any(map(names_a_state, self.terms)) else pulls.open()).filter(*self.conditions)

    def filters(self) -> Filters:
        return flow.filters() | {
            "area": _in_area,
            "author": lambda name: Q(author__in=self.people(name)),
            "base": lambda branch: Q(base_branch=branch),
            "ci": _with_ci,
            "holder": lambda name: coverage.is_held_by(self.people(name)),
            "inbox": self._in_inbox,
            "is": _with_trait,
            "label": _with_label,
            "no": _without,
            "promise": _with_promise,
            "related": with_related,
            "reviewer": self._with_reviewer,
            "severity": _with_severity,
            "stage": lambda stage: Q(stage=choose(stage, Stage.values, "stage:")),
            "task": lambda task: piles.has(Turn.objects.filter(task=choose(task, Task.values, "task:"))),
            "turn": self._with_turn,
        }

    def _in_inbox(self, name: str) -> Q:
        pile = piles.Pile(choose(name, piles.Pile.values, "inbox:"))
        return piles.in_pile(self.me("Sign in to search your inbox."), pile)

    def _with_reviewer(self, name: str) -> Q:
        assigned = Assignment.objects.filter(pull=OuterRef("pk"), person__in=self.people(name))
        reviewed = Review.objects.filter(pull=OuterRef("pk"), reviewer__in=self.people(name))
        return Q(Exists(assigned.exclude(kind=Assignment.Kind.CODE_OWNER))) | Q(
            Exists(reviewed.exclude(reviewer=OuterRef("author")))
        )

    def _with_turn(self, name: str) -> Q:
        if name.lower() == "@me":
            return piles.is_turn_of(self.me())
        pool = name.lower().removeprefix("pool:")
        holder = Q(pool=pool) if pool in Pool.values else Q(person__in=self.people(name))
        return piles.has(Turn.objects.filter(holder))


def names_a_state(term: Term) -> bool:
    values = {value.lower() for value in term.values}
    if term.name == "is":
        return not values.isdisjoint(_STATES)
    if term.name == "stage":
        return not term.is_negated and not values.isdisjoint([Stage.MERGED, Stage.CLOSED])
    return flow.looks_back(term)


def _with_trait(name: str) -> Q:
    traits = _STATES | {
        "draft": Q(stage=Stage.DRAFT),
        "conflicting": Q(has_conflict=True),
        "failing": Q(ci=Ci.FAILED),
        "analysis_failed": Q(analysis=Analysis.FAILED),
        "expedited": piles.has(Expedite.objects.in_force()),
        "overdue": Q(urgency__gte=Urgency.OVERDUE),
        "escalated": piles.has(Escalation.objects.open()),
        "waiting": piles.is_with_project(),
        "rescue": promises.needs_rescue(),
        "author_inactive": promises.has_inactive_author(),
        "pr": Q(pk__isnull=False),  # GitHub puts it in every query
    }
    return traits[choose(name, traits, "is:")]


def _with_promise(name: str) -> Q:
    return promises.at_stake(promises.Promise(choose(name, promises.Promise.values, "promise:")))


def _with_ci(name: str) -> Q:
    state = choose(name, [*Ci.values, "unknown"], "ci:")
    return Q(ci="" if state == "unknown" else state)


def _with_severity(name: str) -> Q:
    spellings = {spelling.lower(): level for level in Severity for spelling in (level.value, level.label)}
    return Q(**{f"{spellings[choose(name, spellings, 'severity:')].lower()}__gt": 0})


def _with_label(name: str) -> Q:
    return Q(Exists(Label.objects.filter(pulls=OuterRef("pk"), name__iexact=name)))


def _in_area(name: str) -> Q:
    areas = Area.objects.filter(Q(slug__iexact=name) | Q(name__iexact=name))
    return piles.has(PullArea.objects.filter(area__in=list(areas.values_list("pk", flat=True))))


def _without(name: str) -> Q:
    rows = {"area": PullArea.objects.all()}
    return ~piles.has(rows[choose(name, rows, "no:")])
