"""The requests that tell GitHub of each kind of event."""

from collections.abc import Callable
from dataclasses import replace

from reviewhub.clients.github.errors import Rejected
from reviewhub.pipeline.deliver import ci, issues, reviews, wording
from reviewhub.pipeline.deliver.issues import IssueLine
from reviewhub.pipeline.deliver.steps import (
    Line,
    NotToBeSent,
    Step,
    TopicLine,
    Tried,
    among,
    login_of,
    nothing_left,
)
from reviewhub.pipeline.sync import echoes
from reviewhub.pulls.models import Event

Kind = Event.Kind


def steps_for(line: Line | IssueLine, event: Event, tried: Tried) -> list[Step]:
    """Asked again before each step."""
    if isinstance(line, IssueLine):
        return _ISSUE_PLANS[Kind(event.kind)](line, event, tried)
    return _PLANS[Kind(event.kind)](line, event, tried)


def _dismissal(line: Line, event: Event, tried: Tried) -> list[Step]:
    if not (event.review and event.review.github_id):
        raise NotToBeSent("The review never reached GitHub, so there is nothing to dismiss there.")
    review_id = line.writer.standing_review(line.number, event.review.github_id)
    if review_id is None:
        return nothing_left(tried, "The review no longer stands on GitHub.")
    message = wording.dismissal(event)
    echo = echoes.key(Kind.REVIEW_DISMISSED, event.review.github_id)
    return [Step("dismiss", lambda: line.writer.dismiss_review(line.number, review_id, message), echo)]


def _comment(line: Line, event: Event, tried: Tried) -> list[Step]:
    return [line.comment(event.text, speaker=event.actor)]


def _send_back(line: Line, event: Event, tried: Tried) -> list[Step]:
    return [line.comment(wording.send_back(event))]


def _question(line: TopicLine, event: Event, tried: Tried) -> list[Step]:
    return [line.comment(wording.question(event))]


def _answer(line: TopicLine, event: Event, tried: Tried) -> list[Step]:
    return [line.comment(wording.answer(event, line.topic.escalations.get(outcome=event).question))]


def _request(line: Line, event: Event, tried: Tried) -> list[Step]:
    login = login_of(event.person)
    echo = echoes.key(Kind.ASSIGNED, login)
    return [Step("request", lambda: line.writer.request_review(line.number, login), echo)]


def _withdrawal(line: Line, event: Event, tried: Tried) -> list[Step]:
    steps, writer = [], line.writer
    if asked := among([request.reviewer for request in line.remote.requests], event.person):
        echo = echoes.key(Kind.UNASSIGNED, asked)
        steps.append(Step("withdraw", lambda: writer.withdraw_request(line.number, asked), echo))
    if assignee := among(line.remote.assignees, event.person):
        echo = echoes.key(Kind.UNASSIGNED, assignee)
        steps.append(Step("unassign", lambda: writer.remove_assignee(line.number, assignee), echo))
    return steps or nothing_left(tried, f"GitHub had no request to {event.person} to withdraw.")


def _label(line: TopicLine, event: Event, tried: Tried) -> list[Step]:
    starts_ci = event.subject.lower() in ci.labels_of(line.repository)
    return [replace(line.add_label(event.subject), starts_ci=starts_ci)]


def _unlabel(line: TopicLine, event: Event, tried: Tried) -> list[Step]:
    return [line.remove_label(event.subject)]


def _closing(line: Line, event: Event, tried: Tried) -> list[Step]:
    if line.remote.state == "merged":
        raise Rejected("It was merged on GitHub meanwhile.")
    if line.remote.state == "closed":
        return nothing_left(tried, "It was closed on GitHub already.")
    close = Step("close", lambda: line.writer.set_state(line.number, "closed"), echoes.key(Kind.CLOSED))
    return [line.comment(wording.duplicate(event)), close]


def _reopening(line: Line, event: Event, tried: Tried) -> list[Step]:
    return [Step("reopen", lambda: line.writer.set_state(line.number, "open"), echoes.key(Kind.REOPENED))]


_PLANS: dict[Kind, Callable[[Line, Event, Tried], list[Step]]] = {
    Kind.REVIEWED: reviews.steps_for,
    Kind.MARKED_READY: reviews.steps_for,
    Kind.SENT_BACK: _send_back,
    Kind.REVIEW_DISMISSED: _dismissal,
    Kind.COMMENTED: _comment,
    Kind.ESCALATED: _question,
    Kind.ESCALATION_ANSWERED: _answer,
    Kind.ASSIGNED: _request,
    Kind.UNASSIGNED: _withdrawal,
    Kind.LABELED: _label,
    Kind.UNLABELED: _unlabel,
    Kind.CI_REQUESTED: ci.steps_for,
    Kind.CLOSED_AS_DUPLICATE: _closing,
    Kind.REOPENED: _reopening,
}
_ISSUE_PLANS: dict[Kind, Callable[[IssueLine, Event, Tried], list[Step]]] = {
    Kind.ESCALATED: _question,
    Kind.ESCALATION_ANSWERED: _answer,
    Kind.ASSIGNEE_ADDED: issues.assignment,
    Kind.ASSIGNEE_REMOVED: issues.unassignment,
    Kind.LABELED: _label,
    Kind.UNLABELED: _unlabel,
    Kind.CLOSED_AS_DUPLICATE: issues.closing,
    Kind.REOPENED: issues.reopening,
}
