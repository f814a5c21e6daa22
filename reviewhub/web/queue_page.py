"""Arranges one page of the queue."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from django.core.paginator import Paginator
from django.db.models import F, Q, Value

from reviewers.models import Person
from reviewhub.pulls import queue
from reviewhub.pulls.circles import circles_for_rows
from reviewhub.pulls.models import (
    Expedite,
    Label,
    PullRequest,
    Repository,
    Stage,
    Suggestion,
    Task,
    Turn,
    Urgency,
)
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.pulls.queue import Section, Sort
from reviewhub.pulls.related import Related, warnings_for
from reviewhub.pulls.search import Search, names_a_state
from reviewhub.pulls.tally import Tally, tally_of
from reviewhub.web.listing import PAGE_SIZE, TAGS_IN_A_ROW, Group, View
from reviewhub.workflow.gathering import team_of
from reviewhub.workflow.panel import Panel

_ALWAYS_LISTED = [stage for stage in Stage if stage not in (Stage.UNKNOWN, Stage.MERGED, Stage.CLOSED)]
_VIEW_FILTERS = ("stage", "turn")
_SHOWN = (
    *(
        "repository",
        "number",
        "title",
        "author__handle",
        "author__name",
        "state",
        "head",
        "base_branch",
        "stage",
    ),
    *("added", "removed", "analysis", "p0", "p1", "p2", "p3", "ci", "has_conflict", "closed_at"),
    *("waiting_since", "wait_is_estimate", "urgency"),
)


@dataclass(frozen=True)
class Row:
    pull: PullRequest
    panel: Panel
    viewer: Viewer
    related: Sequence[Related]
    labels: Sequence[str]
    expedite: Expedite | None  # If it is in force.

    @cached_property
    def turn(self) -> Turn | None:
        """The viewer's own, or else the first."""
        return min(self.panel.circle.turns, key=lambda turn: not self._is_viewers(turn), default=None)

    @property
    def task(self) -> str:
        """A task's name speaks to its holder, who need not be the viewer."""
        if self.turn is None:
            return ""
        name = Task(self.turn.task).label
        return name if self._is_viewers(self.turn) else name.replace("your", "their")

    @cached_property
    def guess(self) -> Suggestion | None:
        """Who is offered, while nobody is reviewing."""
        return None if self.panel.reviewers else self.panel.best_guess

    @property
    def selection(self) -> str:
        """What a form sends for it: the row as it was seen."""
        return f"{self.pull.number}:{self.pull.head}:{self.guess.person if self.guess else ''}"

    @property
    def stage(self) -> str:
        return Stage(self.pull.stage).label

    @property
    def urgency(self) -> Urgency:
        return Urgency(self.pull.urgency)

    @cached_property
    def all_tags(self) -> list[str]:
        """Labels, then the areas that neither a label nor the title's own tags repeat."""
        labels = list(self.labels)
        said = "".join([self.pull.title, *(f"[{label}]" for label in labels)]).lower()
        return labels + [
            match.area.name for match in self.panel.circle.areas if f"[{match.area.name.lower()}]" not in said
        ]

    @property
    def tags(self) -> list[str]:
        return self.all_tags[:TAGS_IN_A_ROW]

    @property
    def more_tags(self) -> list[str]:
        return self.all_tags[TAGS_IN_A_ROW:]

    def _is_viewers(self, turn: Turn) -> bool:
        return turn.person_id is not None and turn.person_id == self.viewer.pk


def rows_for(repository: Repository, viewer: Viewer, pull_ids: Sequence[int]) -> list[Row]:
    """In the order of the ids."""
    pulls = repository.pulls.select_related("author").only(*_SHOWN).in_bulk(pull_ids)
    team, warnings = team_of(repository.roster), warnings_for(list(pulls.values()))
    circles, labels = circles_for_rows(pull_ids, team.roles), defaultdict(list)
    for pull_id, name in Label.objects.filter(pulls__in=pull_ids).values_list("pulls", "name"):
        labels[pull_id].append(name)
    in_force = Expedite.objects.in_force().filter(pull__in=pull_ids).select_related("event__actor")
    expedites = {each.pull_id: each for each in in_force}
    return [
        Row(
            pulls[pk],
            Panel(pulls[pk], team, circles[pk]),
            viewer,
            warnings[pk],
            labels[pk],
            expedites.get(pk),
        )
        for pk in pull_ids
        if pk in pulls
    ]


class QueuePage:
    def __init__(
        self, repository: Repository, viewer: Viewer, search: Search, sort: Sort, number: str
    ) -> None:
        self._pulls = PullRequest.objects.filter(repository=repository)
        self._repository, self._viewer, self._search = repository, viewer, search
        self._has_sections = sort == Sort.WAIT and not search.terms
        found = search.apply(self._pulls)
        if sort == Sort.WAIT:
            section = queue.section_for(viewer) if self._has_sections else Value(0)
            found = found.annotate(section=section)
            found = found.order_by("section", *queue.most_pressing_first(F("waiting_since")))
        else:
            found = queue.sorted_by(found, sort).annotate(section=Value(0))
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
        return " ".join(
            term.text
            for term in self._search.terms
            if term.name not in _VIEW_FILTERS and not names_a_state(term)
        )

    @cached_property
    def _tally(self) -> Tally:
        terms = zip(self._search.terms, self._search.conditions, strict=True)
        view = Q(*(condition for term, condition in terms if term.name in _VIEW_FILTERS))
        return tally_of(Search(self._rest_of_search, self._viewer).apply(self._pulls), self._viewer, view)

    def _view(self, label: str, term: str, count: int, *, stage: Stage | None = None, icon: str = "") -> View:
        return View.of(label, f"{term} {self._rest_of_search}", count, self._search, stage=stage, icon=icon)
