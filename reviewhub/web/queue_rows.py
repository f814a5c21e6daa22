"""What the queue shows of each pull request."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from reviewers.models import Person
from reviewers.picks import Standing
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
from reviewhub.pulls.related import Related, warnings_for
from reviewhub.pulls.seldom import seldom_any
from reviewhub.web.listing import TAGS_IN_A_ROW
from reviewhub.workflow.gathering import team_of
from reviewhub.workflow.panel import Panel

_SHOWN = (
    *("repository", "number", "title", "author__handle", "author__name"),
    *("state", "head", "base_branch", "stage"),
    *("added", "removed", "analysis", "p0", "p1", "p2", "p3", "ci", "has_conflict", "closed_at"),
    *("waiting_since", "wait_is_estimate", "urgency"),
)


@dataclass(frozen=True)
class Face:
    """The one person whom a row shows."""

    person: Person
    caption: str
    details: str
    is_guess: bool = False

    @property
    def name(self) -> str:
        return str(self.person)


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
    def face(self) -> Face | None:
        if reviewers := self.panel.reviewers:
            caption = f"and {len(reviewers) - 1} more" if len(reviewers) > 1 else "reviewing"
            return Face(reviewers[0], caption, ", ".join(map(str, reviewers)))
        if guess := self.guess:
            caption = "off roster" if guess.standing == Standing.OFF_ROSTER else "suggested"
            return Face(guess.person, caption, ". ".join(guess.reasons), is_guess=True)
        return None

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
    expedites = {each.pull_id: each for each in seldom_any(in_force)}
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
