"""How far the viewer has read: the files that they viewed, and the edits since a review."""

from dataclasses import dataclass
from functools import cached_property

from reviewers.models import Person
from reviewhub.pipeline.comparisons import heads_to_compare
from reviewhub.pulls import reading
from reviewhub.pulls.models import Analysis, Comparison, PullRequest, Review


@dataclass(frozen=True)
class Edits:
    """What has changed since one head. With neither a comparison nor a problem, it is being worked out."""

    since: str
    comparison: Comparison | None = None
    problem: str = ""

    @property
    def is_pending(self) -> bool:
        return not (self.comparison or self.problem)


class Reading:
    def __init__(self, pull: PullRequest, person: Person | None, own_review: Review | None) -> None:
        self.pull, self._person = pull, person
        self.reviewed_head = own_review.head if own_review and own_review.head != pull.head else ""

    @cached_property
    def viewed(self) -> set[str]:
        return reading.viewed_paths(self.pull, self._person) if self._person else set()

    @cached_property
    def unviewed_code_and_tests(self) -> list[str]:
        return reading.unviewed_code_and_tests(self.pull, self._person) if self._person else []

    @cached_property
    def comparisons(self) -> dict[str, Comparison]:
        return {each.since_head: each for each in Comparison.objects.filter(revision=self.pull.revision_id)}

    def edits_since(self, head: str) -> Edits:
        head = head.lower()
        if found := self.comparisons.get(head):
            return Edits(head, problem=found.problem) if found.problem else Edits(head, found)
        return Edits(head, problem=self._why_not_coming(head))

    def _why_not_coming(self, head: str) -> str:
        pull = self.pull
        if head == pull.head:
            return "That is still its head: nothing has been pushed since."
        if head not in heads_to_compare(pull):
            return "Only the whole commit id of someone’s latest review can be compared, and that is not one."
        if not pull.is_open:
            return f"{pull} was {pull.state} before the two were compared."
        return pull.revision.error if pull.revision and pull.analysis == Analysis.FAILED else ""
