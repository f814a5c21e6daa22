"""Names each diff that a pull request has had. A change of base branch gives the same head another diff."""

from collections.abc import Sequence
from datetime import datetime

from reviewhub.pulls.models import Event, PullRequest, Revision
from reviewhub.workflow.turns.facts import DiffFact


class DiffNames:
    """A head's own id names its diff against the present base branch."""

    def __init__(self, pull: PullRequest, revisions: Sequence[Revision], events: Sequence[Event]) -> None:
        self._pull, self._revisions = pull, revisions
        self._retargetings = [event for event in events if event.kind == Event.Kind.RETARGETED]

    def at(self, head: str, time: datetime) -> str:
        if not self._retargetings:
            return head
        branches = (event.subject for event in reversed(self._retargetings) if event.at <= time)
        branch = next(branches, self._revisions[0].base_branch)
        is_known = any((each.head, each.base_branch) == (head, branch) for each in self._revisions)
        return self._name(head, branch) if is_known else head

    @property
    def diffs(self) -> dict[str, DiffFact]:
        diffs = {}
        for each in self._revisions:
            if each.exact_fingerprint:
                diff = DiffFact(each.base, each.exact_fingerprint, each.changed_lines_fingerprint)
                diffs[self._name(each.head, each.base_branch)] = diff
                if each.head != self._pull.head:
                    diffs.setdefault(each.head, diff)
        return diffs

    def _name(self, head: str, branch: str) -> str:
        return head if branch == self._pull.base_branch else f"{head} on {branch}"
