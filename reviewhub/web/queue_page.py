"""Arranges one page of the queue."""

from functools import cached_property
from itertools import groupby

from django.core.paginator import Paginator
from django.db.models import F, Q, Value

from reviewers.models import Person
from reviewhub.pulls import queue
from reviewhub.pulls.models import PullRequest, Repository, Stage
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.pulls.queue import Section, Sort
from reviewhub.pulls.search import Search, names_a_state
from reviewhub.pulls.search_terms import Term
from reviewhub.pulls.tally import Tally, tally_of
from reviewhub.web.listing import PAGE_SIZE, Group, View
from reviewhub.web.queue_rows import Row, rows_for

_ALWAYS_LISTED = [stage for stage in Stage if stage not in (Stage.UNKNOWN, Stage.MERGED, Stage.CLOSED)]
_VIEW_FILTERS = ("stage", "turn")


class QueuePage:
    def __init__(
        self, repository: Repository, viewer: Viewer, search: Search, sort: Sort, number: str
    ) -> None:
        self._pulls = PullRequest.objects.filter(repository=repository)
        self._repository, self._viewer, self._search = repository, viewer, search
        self._has_sections = sort == Sort.WAIT and not search.terms
        section = queue.section_for(viewer) if self._has_sections else Value(0)
        order = queue.most_pressing_first(F("waiting_since")) if sort == Sort.WAIT else queue.ORDERINGS[sort]
        found = search.apply(self._pulls).annotate(section=section).order_by("section", *order)
        paginator = Paginator(found.values_list("pk", "section"), PAGE_SIZE)
        if not any(map(names_a_state, search.terms)):
            paginator.count = self._tally.shown
        self.page = paginator.get_page(number)

    @cached_property
    def groups(self) -> list[Group[Row]]:
        sections = dict(self.page)
        rows = rows_for(self._repository, self._viewer, list(sections)) if sections else []
        if not self._has_sections:
            return [Group(rows)] if rows else []
        counts = self._tally.by_section
        return [
            Group(list(members), section.label, counts[section], section == Section.WAITING and index > 0)
            for index, (section, members) in enumerate(
                groupby(rows, lambda row: Section(sections[row.pull.pk]))
            )
        ]

    @cached_property
    def views(self) -> list[View]:
        views = [self._view("All open", "", self._tally.by_stage.total(), icon="list")]
        if isinstance(self._viewer, Person):
            views.append(
                self._view("Your turn", "turn:@me", self._tally.by_section[Section.YOUR_TURN], icon="inbox")
            )
        return views

    @cached_property
    def stage_views(self) -> list[View]:
        stages = [stage for stage in Stage if stage in _ALWAYS_LISTED or stage in self._tally.by_stage]
        return [self._view(s.label, f"stage:{s}", self._tally.by_stage[s], stage=s) for s in stages]

    @cached_property
    def title(self) -> str:
        current = next((view for view in (*self.views, *self.stage_views) if view.is_current), None)
        return current.label if current and not self._rest_of_search else "Search results"

    @cached_property
    def _rest_of_search(self) -> str:
        return " ".join(term.text for term in self._search.terms if _is_beside_view(term))

    @cached_property
    def _tally(self) -> Tally:
        terms = list(zip(self._search.terms, self._search.conditions, strict=True))
        view = Q(*(condition for term, condition in terms if term.name in _VIEW_FILTERS))
        rest = (condition for term, condition in terms if _is_beside_view(term))
        return tally_of(self._pulls.open().filter(*rest), self._viewer, view)

    def _view(self, label: str, term: str, count: int, *, stage: Stage | None = None, icon: str = "") -> View:
        return View.of(label, f"{term} {self._rest_of_search}", count, self._search, stage=stage, icon=icon)


def _is_beside_view(term: Term) -> bool:
    """It stays when another view is chosen."""
    return term.name not in _VIEW_FILTERS and not names_a_state(term)
