"""The filters of the issue queue's search."""

from django.db.models import Q

from reviewhub.pulls.models import Issue, IssueArea
from reviewhub.pulls.models.issues import IssueQuerySet
from reviewhub.pulls.search_terms import BaseSearch, Filters, Term, choose

_STATES = {"open": Q(state=Issue.State.OPEN), "closed": Q(state=Issue.State.CLOSED)}


class IssueSearch(BaseSearch):
    def apply(self, issues: IssueQuerySet) -> IssueQuerySet:
        """Only open issues, unless a term says otherwise."""
        stated = any(map(names_a_state, self.terms))
        return (issues.present() if stated else issues.open()).filter(*self.conditions)

    def filters(self) -> Filters:
        return {
            "area": _in_area,
            "author": lambda name: Q(author__in=self.people(name)),
            "is": lambda name: _STATES[choose(name, _STATES, "is:")],
        }


def names_a_state(term: Term) -> bool:
    return term.name == "is" and any(value.lower() in _STATES for value in term.values)


def _in_area(name: str) -> Q:
    is_named = Q(area__slug__iexact=name) | Q(area__name__iexact=name)
    return Q(pk__in=IssueArea.objects.filter(is_named).values("issue"))
