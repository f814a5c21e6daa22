from dataclasses import dataclass, field

from reviewhub.analysis.outline.values import Outline
from reviewhub.analysis.report import Report
from reviewhub.analysis.roadmap.values import Alignment
from reviewhub.reports.threads import Thread, ThreadState


@dataclass(frozen=True, kw_only=True)
class Pull:
    repository: str  # Its owner and name.
    number: int
    title: str
    author: str  # Empty for a deleted account.
    url: str
    is_on_github: bool = True


@dataclass(frozen=True, kw_only=True)
class Materials:
    """All that a package is written from."""

    report: Report
    outline: Outline
    alignment: Alignment = field(default_factory=Alignment)
    threads: tuple[Thread, ...] | None = None  # None where they cannot be read.
    lacks_github_threads: bool = False  # It has only those that were written in ReviewHub.
    pull: Pull | None = None  # None for a range or a patch.

    def threads_that_are(self, state: ThreadState) -> list[Thread]:
        return [thread for thread in self.threads or () if thread.state is state]
