"""Arranges one page of the issue queue."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from django.core.paginator import Page, Paginator
from django.db.models import Count, Q

from reviewers.models import Person
from reviewhub.pulls import issue_queue
from reviewhub.pulls.issue_progress import IssueProgress
from reviewhub.pulls.issue_queue import Sort
from reviewhub.pulls.issue_search import IssueSearch, names_a_state
from reviewhub.pulls.issue_standing import IssueStanding, Status
from reviewhub.pulls.models import Issue, Repository
from reviewhub.web.listing import PAGE_SIZE, Group, View


@dataclass(frozen=True)
class Pile:
    term: str
    label: str
    icon: str
    is_advice: bool = False


_NEEDS_TRIAGE = Pile("is:needs_triage", "Needs triage", "circle-dot-dashed")
_OWN_PILES = (
    Pile("assignee:@me", "Assigned to you", "inbox"),
    Pile("suggested:@me", "Suggested for you", "lightbulb", is_advice=True),
)
_PILES = (
    _NEEDS_TRIAGE,
    Pile("is:likely_duplicate", "Likely duplicates", "copy", is_advice=True),
    Pile("has:fix", "Has a fix", "git-pull-request"),
    Pile("has:merged_fix", "Fix merged", "git-merge"),
    Pile("is:escalated", "Escalated", "message-circle-question-mark"),
)
_VIEW_TERMS = {"is:issue", *(pile.term for pile in (*_OWN_PILES, *_PILES))}


class IssueQueuePage:
    def __init__(
        self, repository: Repository, progress: IssueProgress, search: IssueSearch, sort: Sort, number: str
    ) -> None:
        self._issues = Issue.objects.filter(repository=repository)
        self._repository, self._progress, self._search = repository, progress, search
        self._own_piles = _OWN_PILES if isinstance(search.viewer, Person) else ()
        self._has_sections = not search.terms and sort in (Sort.NEWEST, Sort.WAIT)
        order = issue_queue.untriaged_first if self._has_sections else issue_queue.sorted_by
        # Only ids are sorted, so that what a row shows is worked out for one page and not for all.
        ids = order(search.apply(self._issues), sort).values_list("pk", flat=True)
        self.page: Page[int] = Paginator(ids, PAGE_SIZE).get_page(number)

    @cached_property
    def groups(self) -> list[Group[IssueStanding]]:
        rows = rows_of(self._repository, list(self.page))
        if not self._has_sections:
            return [Group(rows)] if rows else []
        untriaged = self._counts[_NEEDS_TRIAGE.term]
        sections = {True: (_NEEDS_TRIAGE.label, untriaged), False: ("Taken up", self._counts[""] - untriaged)}
        return [
            Group(list(members), *sections[needs_triage])
            for needs_triage, members in groupby(rows, key=lambda row: row.status == Status.NEEDS_TRIAGE)
        ]

    @cached_property
    def views(self) -> list[View]:
        return [self._view(pile) for pile in (Pile("", "All open", "list"), *self._own_piles)]

    @cached_property
    def triage_views(self) -> list[View]:
        return [self._view(pile) for pile in _PILES]

    @property
    def closed_view(self) -> View:
        return View.of("Recently closed", "is:closed", None, self._search, icon="archive")

    @property
    def current_view(self) -> View | None:
        """Unless the search narrows it further."""
        views = () if self._rest_of_search else (*self.views, *self.triage_views, self.closed_view)
        return next((view for view in views if view.is_current), None)

    @property
    def title(self) -> str:
        return self.current_view.label if self.current_view else "Search results"

    @cached_property
    def _rest_of_search(self) -> str:
        terms = (term for term in self._search.terms if term.text.lower() not in _VIEW_TERMS)
        return " ".join(term.text for term in terms if not names_a_state(term))

    @cached_property
    def _counts(self) -> dict[str, int]:
        """By each view's term, in one query."""
        viewer, terms = self._search.viewer, ["", *(pile.term for pile in (*self._own_piles, *_PILES))]
        counts = {
            f"view_{index}": Count("pk", filter=Q(*IssueSearch(term, viewer).conditions))
            for index, term in enumerate(terms)
        }
        found = IssueSearch(self._rest_of_search, viewer).apply(self._issues).aggregate(**counts)
        return {term: found[name] for term, name in zip(terms, counts, strict=True)}

    def _view(self, pile: Pile) -> View:
        progress, count = self._progress, self._counts[pile.term]
        is_whole = progress.is_complete and not (pile.is_advice and progress.advised < progress.stored)
        query = f"{pile.term} {self._rest_of_search}"
        return View.of(pile.label, query, count if count or is_whole else None, self._search, icon=pile.icon)


def rows_of(repository: Repository, ids: list[int]) -> list[IssueStanding]:
    issues = issue_queue.with_advice(Issue.objects.defer("body")).in_bulk(ids)
    for issue in issues.values():
        issue.repository = repository
    return [IssueStanding(issues[pk]) for pk in ids if pk in issues]
