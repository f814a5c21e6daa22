"""The way to GitHub for one issue, and the requests that only issues have."""

from datetime import datetime, timedelta
from functools import cached_property

from reviewhub.clients.github.errors import Rejected, Unprocessable
from reviewhub.clients.github.issue_values import RemoteIssue
from reviewhub.clients.github.issues import IssueReader, NoIssue
from reviewhub.clients.github.writer import Receipt
from reviewhub.pipeline.deliver import wording
from reviewhub.pipeline.deliver.steps import (
    PlanAgain,
    Step,
    TopicLine,
    Tried,
    among,
    login_of,
    nothing_left,
)
from reviewhub.pipeline.sync import echoes
from reviewhub.pulls.models import Delivery, Event, Issue
from reviewhub.workflow import originals

Kind = Event.Kind

_ROUNDING = timedelta(seconds=1)


class IssueLine(TopicLine):
    @cached_property
    def remote(self) -> RemoteIssue:
        return self.read(self.number)

    @property
    def known_until(self) -> datetime:
        """We keep no timeline of an issue, so it is read before each write. That also finds if it moved."""
        return self.remote.updated_at - _ROUNDING

    def read(self, number: int) -> RemoteIssue:
        reader = IssueReader(self._transport, self._github_id, self.repository.full_name)
        found = dict(reader.issues([number]))[number]
        if found is NoIssue.PULL:
            raise Rejected(f"#{number} is a pull request.")
        if found is NoIssue.GONE:
            raise Rejected(f"#{number} is not on GitHub: it was deleted, or moved to another repository.")
        return found

    def read_back(self) -> None:
        self.read(self.number)  # or the timeline could be that of the place it has moved to
        echoes.settle(self.topic, self.writer.issue_events(self.number))


def assignment(line: IssueLine, event: Event, tried: Tried) -> list[Step]:
    login = login_of(event.person)
    echo = echoes.key(Kind.ASSIGNEE_ADDED, login)
    return [Step("assign", lambda: line.writer.add_assignee(line.number, login), echo)]


def unassignment(line: IssueLine, event: Event, tried: Tried) -> list[Step]:
    if not (login := among(line.remote.assignees, event.person)):
        return nothing_left(tried, f"It was not assigned to {event.person} on GitHub.")
    echo = echoes.key(Kind.ASSIGNEE_REMOVED, login)
    return [Step("unassign", lambda: line.writer.remove_assignee(line.number, login), echo)]


def closing(line: IssueLine, event: Event, tried: Tried) -> list[Step]:
    if not line.remote.is_open:
        return nothing_left(tried, "It was closed on GitHub already.")
    original = line.read(originals.number_in(event))
    if original.closing_reason == Issue.ClosingReason.DUPLICATE and not tried:
        raise Rejected(f"{event.subject} is itself closed as a duplicate on GitHub.")
    delivery = Delivery.objects.get(event=event)

    def close() -> Receipt:
        try:
            return line.writer.close_issue(line.number, None if delivery.is_plain else original.id)
        except Unprocessable as refusal:
            # An older Enterprise Server knows no such reason. If the plain form is refused too,
            # the reason was not the trouble, and a retry gives it again.
            delivery.is_plain = not delivery.is_plain
            delivery.save(update_fields=["is_plain"])
            if delivery.is_plain:
                raise PlanAgain(str(refusal), said=refusal.said) from refusal
            raise

    return [line.comment(wording.duplicate(event)), Step("close", close, echoes.key(Kind.CLOSED))]


def reopening(line: IssueLine, event: Event, tried: Tried) -> list[Step]:
    return [Step("reopen", lambda: line.writer.reopen_issue(line.number), echoes.key(Kind.REOPENED))]
