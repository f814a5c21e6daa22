"""The status report as one comment, or as one check run on each head."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from reviewhub.analysis.fingerprints import digest
from reviewhub.clients.github.errors import NotFound, Rejected
from reviewhub.clients.github.transport import Json
from reviewhub.clients.github.values import OWN_CHECK
from reviewhub.clients.github.writer import Receipt
from reviewhub.pipeline import access
from reviewhub.pipeline.deliver import attempts, pace, status
from reviewhub.pipeline.deliver.steps import Line, Step
from reviewhub.pipeline.sync.echoes import STATUS_MARKER
from reviewhub.pulls.models import Repository, Upkeep


class Report(ABC):
    def __init__(self, line: Line, upkeep: Upkeep) -> None:
        self.line, self.upkeep = line, upkeep
        self.summary = status.summary(line.pull)

    @property
    def digest(self) -> str:
        return digest(self.place, self.summary)

    def publish(self) -> None:
        """It is looked for before it is made, so not even a lost reply leads to a second one."""
        if self.upkeep.report_place == self.place and self.upkeep.report_id:
            with suppress(NotFound):  # somebody has deleted it
                self._send(partial(self.edit, self.upkeep.report_id))
                return
        self._remember(None)
        pace.wait_for_turn(is_upkeep=True)
        if found := self.find():
            self._send(partial(self.edit, found))
        elif self.line.pull.is_open:
            self._send(self.create)

    def _send(self, request: Callable[[], Receipt]) -> None:
        self._remember(attempts.make(self.line, Step("report", request)).id)

    def _remember(self, report_id: int | None) -> None:
        self.upkeep.report_place, self.upkeep.report_id = self.place, report_id
        self.upkeep.save()

    @property
    @abstractmethod
    def place(self) -> str: ...

    @abstractmethod
    def find(self) -> int | None: ...

    @abstractmethod
    def create(self) -> Receipt: ...

    @abstractmethod
    def edit(self, report_id: int) -> Receipt: ...


class CommentReport(Report):
    @property
    def place(self) -> str:
        return Repository.StatusReport.COMMENT

    def publish(self) -> None:
        # Saved before anything is sent, so that a sync knows the comment for ours from the first moment.
        self.upkeep.commenter_ids = sorted({*self.upkeep.commenter_ids, self.line.account.id})
        super().publish()

    def find(self) -> int | None:
        return self.line.writer.find_comment(
            self.line.number, author_id=self.line.account.id, beginning=STATUS_MARKER
        )

    def create(self) -> Receipt:
        return self.line.writer.comment(self.line.number, self._body)

    def edit(self, report_id: int) -> Receipt:
        return self.line.writer.edit_comment(report_id, self._body)

    @property
    def _body(self) -> str:
        return f"{STATUS_MARKER}\n### ReviewHub\n\n{self.summary}"


class CheckReport(Report):
    @property
    def place(self) -> str:
        return self.line.pull.head

    def publish(self) -> None:
        if not access.is_app():
            raise Rejected("Only a GitHub App can make a check run. Set one up, or choose the comment.")
        super().publish()

    def find(self) -> int | None:
        return self.line.writer.find_check(name=OWN_CHECK, head=self.place, key=self._key)

    def create(self) -> Receipt:
        return self.line.writer.create_check(
            name=OWN_CHECK, head=self.place, key=self._key, report=self._content
        )

    def edit(self, report_id: int) -> Receipt:
        return self.line.writer.edit_check(report_id, self._content)

    @property
    def _key(self) -> str:
        return f"reviewhub-{self.line.number}"  # Two pull requests can have one head.

    @property
    def _content(self) -> Json:
        """Neutral, since it joins the checks that decide whether a pull request can merge."""
        pull = self.line.pull
        output = {"title": pull.get_stage_display(), "summary": self.summary}
        details = {"details_url": link} if (link := status.link(pull)) else {}
        return {"status": "completed", "conclusion": "neutral", "output": output, **details}


def report_for(line: Line, upkeep: Upkeep) -> Report | None:
    """One that has ended gets no report, but a report that it has is brought up to date."""
    choice = line.repository.status_report
    if not choice or not (line.pull.is_open or upkeep.report_place):
        return None
    return (CommentReport if choice == Repository.StatusReport.COMMENT else CheckReport)(line, upkeep)
