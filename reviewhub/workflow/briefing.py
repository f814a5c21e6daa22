"""What a committer needs to know of a pull request, without opening it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from reviewhub.analysis.wording import in_words
from reviewhub.pulls.models import Ci, Comparison, PullRequest, Review, Stage, Stance, Task, Turn
from reviewhub.workflow.turns.situation import CHORES

# A turn with one of these tasks is the ordinary course, or is told of in other words.
_NO_OBSTACLES = (*CHORES, Task.FINAL_LOOK, Task.MERGE, Task.ANSWER, Task.REVIEW_AGAIN)


@dataclass(frozen=True)
class Reading:
    """A review of an older head, and the author's edits since."""

    head: str
    comparison: Comparison | None  # None until it has been made.

    @property
    def is_known(self) -> bool:
        return self.comparison is not None and not self.comparison.problem


@dataclass(frozen=True)
class Obstacle:
    what: str
    remedy: str  # Who can do what about it.


class Briefing:
    """Reads only what `queue.with_verdicts` has prefetched. `comparisons` are by the older head."""

    def __init__(self, pull: PullRequest, comparisons: Mapping[str, Comparison]) -> None:
        self.pull, self._comparisons = pull, comparisons

    def since(self, review: Review) -> Reading | None:
        """None if the review is of the present head."""
        if review.head == self.pull.head:
            return None
        return Reading(review.head, self._comparisons.get(review.head))

    @cached_property
    def vouchers(self) -> list[tuple[Stance, Reading | None]]:
        stances = (s for s in self.pull.stances.all() if s.vouches or s.kind == Stance.Kind.OUTDATED)
        return [(stance, self.since(stance.review)) for stance in stances]

    @cached_property
    def objections(self) -> list[Stance]:
        """Those that count, and those that a committer may still want to read."""
        kinds = (Stance.Kind.OBJECTION, Stance.Kind.OVERRULED, Stance.Kind.COMMUNITY_OBJECTION)
        return [stance for stance in self.pull.stances.all() if stance.kind in kinds]

    @cached_property
    def chores(self) -> dict[Task, str]:
        """The author's, with the reason for each. At some stages they are no turn, but still to do."""
        reasons = {turn.task: turn.reason for turn in self.pull.turns.all()}
        chores = {}
        if self.pull.ci == Ci.FAILED:
            chores[Task.FIX_CI] = reasons.get(Task.FIX_CI, "CI failed")
        if self.pull.has_conflict:
            chores[Task.REBASE] = reasons.get(Task.REBASE, "It conflicts with its base branch")
        return chores

    @cached_property
    def obstacles(self) -> list[Obstacle]:
        return list(self._obstacles())

    def _obstacles(self) -> Iterator[Obstacle]:
        pull, author = self.pull, self.pull.author or "Whoever adopts it"
        for task, reason in self.chores.items():
            yield Obstacle(reason, f"{author} can {'fix it' if task == Task.FIX_CI else 'rebase it'}")
        for stance in self.objections:
            if stance.kind == Stance.Kind.OBJECTION:
                is_unanswered = pull.stage == Stage.WAITING_ON_AUTHOR
                remedy = f"{author} can answer" if is_unanswered else f"{stance.person} can review it again"
                yield Obstacle(
                    f"{stance.person} requested changes", f"{remedy}, or a committer can dismiss it"
                )
        holders: dict[str, list[str]] = {}
        for turn in pull.turns.all():
            if turn.task not in _NO_OBSTACLES:
                holders.setdefault(turn.reason, []).append(_holder(turn))
        for reason, names in holders.items():
            yield Obstacle(reason, f"It waits for {in_words(names)}")
        if pull.stage == Stage.APPROVED and pull.ci == Ci.RUNNING and not holders:
            yield Obstacle("CI is still running", "Nobody needs to act yet")
        if pull.stage == Stage.APPROVED and pull.merges_itself:
            yield Obstacle("Auto-merge is on", "GitHub merges it once its rules are met")


def _holder(turn: Turn) -> str:
    return str(turn.person) if turn.person else f"the {turn.pool}"
