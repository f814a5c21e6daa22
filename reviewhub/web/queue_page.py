"""Arranges one page of the queue."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from django.core.paginator import Page, Paginator
from django.db.models import F

from reviewers.models import Person
from reviewhub.pulls import queue
from reviewhub.pulls.models import PullRequest, Repository, Stage, Suggestion, Turn, Urgency
from reviewhub.pulls.models.pull_requests import PullRequestQuerySet
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.pulls.queue import Section, Sort
from reviewhub.pulls.related import Related, warnings_for
from reviewhub.pulls.search import Search, names_a_state
from reviewhub.web.listing import PAGE_SIZE, TAGS_IN_A_ROW, Group, View
from reviewhub.workflow.gathering import team_of
from reviewhub.workflow.panel import Panel

_ALWAYS_LISTED = [stage for stage in Stage if stage not in (Stage.UNKNOWN, Stage.MERGED, Stage.CLOSED)]
_VIEW_FILTERS = ("stage", "turn")


@dataclass(frozen=True)
class Row:
    pull: PullRequest
    panel: Panel
    viewer: Viewer
    related: Sequence[Related] = ()

    @cached_property
    def turn(self) -> Turn | None:
        """The viewer's own, or else the first."""
        return min(self.pull.turns.all(), key=lambda turn: not self._is_viewers(turn), default=None)

    @property
    def task(self) -> str:
        """A task's name speaks to its holder, who need not be the viewer."""
        if self.turn is None:
            return ""
        name = self.turn.get_task_display()
        return name if self._is_viewers(self.turn) else name.replace("your", "their")

    @cached_property
    def guess(self) -> Suggestion | None:
        """Who is offered, while nobody is reviewing."""
        return None if self.panel.reviewers else self.panel.best_guess

    @property
    def urgency(self) -> Urgency:
        return Urgency(self.pull.urgency)

    @cached_property
    def all_tags(self) -> list[str]:
        """Labels, then the areas that neither a label nor the title's own tags repeat."""
        labels = [label.name for label in self.pull.labels.all()]
        said = "".join([self.pull.title, *(f"[{label}]" for label in labels)]).lower()
        return labels + [
            match.area.name for match in self.pull.areas.all() if f"[{match.area.name.lower()}]" not in said
        ]

    @property
    def tags(self) -> list[str]:
        return self.all_tags[:TAGS_IN_A_ROW]

    @property
    def more_tags(self) -> list[str]:
        return self.all_tags[TAGS_IN_A_ROW:]

    def _is_viewers(self, turn: Turn) -> bool:
        return turn.person_id is not None and turn.person_id == self.viewer.pk


class QueuePage:
    def __init__(
        self, repository: Repository, viewer: Viewer, search: Search, sort: Sort, number: str
    ) -> None:
        self._pulls = PullRequest.objects.filter(repository=repository)
        self._repository, self._viewer, self._search = repository, viewer, search
        self._has_sections = sort == Sort.WAIT and not search.terms
        found = search.apply(self._pulls)
        if self._has_sections:
            self._found = queue.in_sections(found, viewer)
        elif sort == Sort.WAIT:
            self._found = found.order_by(*queue.most_pressing_first(F("waiting_since")))
        else:
            self._found = queue.sorted_by(found, sort)
        listed = queue.with_people(self._found).defer("body", "paths")
        self.page: Page[PullRequest] = Paginator(listed, PAGE_SIZE).get_page(number)

    @cached_property
    def groups(self) -> list[Group[Row]]:
        team = team_of(self._repository.roster)
        rows, warnings = [], warnings_for(list(self.page))
        for pull in self.page:
            pull.repository = self._repository
            rows.append(Row(pull, Panel(pull, team), self._viewer, warnings[pull.pk]))
        if not self._has_sections:
            return [Group(rows)] if rows else []
        counts = queue.count_by(self._found, "section")
        return [
            Group(
                list(members), section.label, counts.get(section, 0), section == Section.WAITING and index > 0
            )
            for index, (section, members) in enumerate(
                groupby(rows, key=lambda row: Section(vars(row.pull)["section"]))
            )
        ]

    @cached_property
    def views(self) -> list[View]:
        views = [self._view("All open", "", sum(self._stage_counts.values()), icon="list")]
        if isinstance(self._viewer, Person):
            mine = Search("turn:@me", self._viewer).apply(self._open_matches).count()
            views.append(self._view("Your turn", "turn:@me", mine, icon="inbox"))
        return views

    @cached_property
    def stage_views(self) -> list[View]:
        stages = [stage for stage in Stage if stage in _ALWAYS_LISTED or stage in self._stage_counts]
        return [self._view(s.label, f"stage:{s}", self._stage_counts.get(s, 0), stage=s) for s in stages]

    @property
    def title(self) -> str:
        current = next((view for view in (*self.views, *self.stage_views) if view.is_current), None)
        return current.label if current and not self._rest_of_search else "Search results"

    @cached_property
    def _rest_of_search(self) -> str:
        return " ".join(
            term.text
            for term in self._search.terms
            if term.name not in _VIEW_FILTERS and not names_a_state(term)
        )

    @cached_property
    def _open_matches(self) -> PullRequestQuerySet:
        return Search(self._rest_of_search, self._viewer).apply(self._pulls)

    @cached_property
    def _stage_counts(self) -> dict[str | int, int]:
        return queue.count_by(self._open_matches, "stage")

    def _view(self, label: str, term: str, count: int, *, stage: Stage | None = None, icon: str = "") -> View:
        return View.of(label, f"{term} {self._rest_of_search}", count, self._search, stage=stage, icon=icon)
