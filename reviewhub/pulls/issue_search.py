"""The filters of the issue queue's search."""

from collections.abc import Callable

from django.db.models import Q

from reviewhub.pulls import issue_piles
from reviewhub.pulls.issue_piles import Assigning, Labelling, has, is_advised
from reviewhub.pulls.models import Issue, IssueArea, IssueLink, PullRequest
from reviewhub.pulls.models.issues import IssueQuerySet
from reviewhub.pulls.search_terms import BaseSearch, Filters, Term, choose

_STATES = {"open": Q(state=Issue.State.OPEN), "closed": Q(state=Issue.State.CLOSED)}


class IssueSearch(BaseSearch):
    def apply(self, issues: IssueQuerySet) -> IssueQuerySet:
        """Only open issues, unless a term says otherwise."""
        is_stated = any(map(names_a_state, self.terms))
        return (issues.present() if is_stated else issues.open()).filter(*self.conditions)

    def filters(self) -> Filters:
        return {
            "area": _in_area,
            "assignee": lambda name: has(Assigning.objects.filter(person__in=self.people(name))),
            "author": lambda name: Q(author__in=self.people(name)),
            "has": lambda name: _with_part(name, "has:"),
            "is": _with_trait,
            "label": lambda name: has(Labelling.objects.filter(label__name__iexact=name)),
            "no": lambda name: ~_with_part(name, "no:"),
            "state": lambda name: _STATES[choose(name, _STATES, "state:")],  # As GitHub writes it.
            "suggested": self._suggested_to,
            "suggested-label": _with_suggested_label,
        }

    def _suggested_to(self, name: str) -> Q:
        return is_advised(issue_piles.person_suggestions().filter(person__in=self.people(name)))


def names_a_state(term: Term) -> bool:
    return term.name in ("is", "state") and any(value.lower() in _STATES for value in term.values)


def _with_trait(name: str) -> Q:
    traits: dict[str, Callable[[], Q]] = {
        "needs_triage": issue_piles.needs_triage,
        "likely_duplicate": lambda: is_advised(issue_piles.likenesses()),
        "escalated": issue_piles.is_escalated,
        "issue": lambda: Q(pk__isnull=False),  # GitHub puts it in every query
    }
    choice = choose(name, [*_STATES, *traits], "is:")
    return _STATES[choice] if choice in _STATES else traits[choice]()


def _with_part(name: str, prefix: str) -> Q:
    parts: dict[str, Callable[[], Q]] = {
        "area": lambda: has(IssueArea.objects.all()),
        "assignee": lambda: has(Assigning.objects.all()),
        "label": lambda: has(Labelling.objects.all()),
        "suggested_label": lambda: is_advised(issue_piles.label_suggestions()),
        "fix": lambda: has(issue_piles.fixes()),
        "merged_fix": lambda: has(issue_piles.fixes(PullRequest.State.MERGED)),
        "mention": lambda: has(IssueLink.objects.filter(closes=False)),
    }
    return parts[choose(name, parts, prefix)]()


def _in_area(name: str) -> Q:
    return has(IssueArea.objects.filter(Q(area__slug__iexact=name) | Q(area__name__iexact=name)))


def _with_suggested_label(name: str) -> Q:
    return is_advised(issue_piles.label_suggestions().filter(label__name__iexact=name))
