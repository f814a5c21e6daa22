"""The requests that tell GitHub of each kind of event."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from reviewers.models import Person
from reviewhub.clients.github.errors import Rejected
from reviewhub.clients.github.values import Account
from reviewhub.pipeline.deliver import ci, reviews, wording
from reviewhub.pipeline.deliver.steps import Line, NotToBeSent, Step
from reviewhub.pipeline.sync import echoes
from reviewhub.pulls.models import Event, Write

Kind = Event.Kind
Tried = Mapping[str, Write]


def steps_for(line: Line, event: Event, tried: Tried) -> list[Step]:
    """Asked again before each step. `tried` holds those that were sent, whether or not they arrived."""
    return _PLANS[Kind(event.kind)](line, event, tried)


def _dismissal(line: Line, event: Event, tried: Tried) -> list[Step]:
    if not (event.review and event.review.github_id):
        raise NotToBeSent("The review never reached GitHub, so there is nothing to dismiss there.")
    review_id = line.writer.standing_review(line.number, event.review.github_id)
    if review_id is None:
        return _nothing_left(tried, "The review no longer stands on GitHub.")
    message = wording.dismissal(event)
    echo = echoes.key(Kind.REVIEW_DISMISSED, event.review.github_id)
    return [Step("dismiss", lambda: line.writer.dismiss_review(line.number, review_id, message), echo)]


def _comment(line: Line, event: Event, tried: Tried) -> list[Step]:
    return [line.comment(event.text, speaker=event.actor)]


def _send_back(line: Line, event: Event, tried: Tried) -> list[Step]:
    return [line.comment(wording.send_back(event))]


def _question(line: Line, event: Event, tried: Tried) -> list[Step]:
    return [line.comment(wording.question(event))]


def _answer(line: Line, event: Event, tried: Tried) -> list[Step]:
    return [line.comment(wording.answer(event, line.pull.escalations.get(outcome=event).question))]


def _request(line: Line, event: Event, tried: Tried) -> list[Step]:
    if not (login := event.person.handle if event.person else ""):
        raise NotToBeSent(f"{event.person} has no GitHub account that ReviewHub knows of.")
    echo = echoes.key(Kind.ASSIGNED, login)
    return [Step("request", lambda: line.writer.request_review(line.number, login), echo)]


def _withdrawal(line: Line, event: Event, tried: Tried) -> list[Step]:
    steps, writer = [], line.writer
    if asked := _among([request.reviewer for request in line.remote.requests], event.person):
        echo = echoes.key(Kind.UNASSIGNED, asked)
        steps.append(Step("withdraw", lambda: writer.withdraw_request(line.number, asked), echo))
    if assignee := _among(list(line.remote.assignees), event.person):
        echo = echoes.key(Kind.UNASSIGNED, assignee)
        steps.append(Step("unassign", lambda: writer.remove_assignee(line.number, assignee), echo))
    return steps or _nothing_left(tried, f"GitHub had no request to {event.person} to withdraw.")


def _label(line: Line, event: Event, tried: Tried) -> list[Step]:
    starts_ci = event.subject.lower() in ci.labels_of(line.repository)
    return [replace(line.add_label(event.subject), starts_ci=starts_ci)]


def _unlabel(line: Line, event: Event, tried: Tried) -> list[Step]:
    return [line.remove_label(event.subject)]


def _closing(line: Line, event: Event, tried: Tried) -> list[Step]:
    if line.remote.state == "merged":
        raise Rejected("It was merged on GitHub meanwhile.")
    if line.remote.state == "closed":
        return _nothing_left(tried, "It was closed on GitHub already.")
    close = Step("close", lambda: line.writer.set_state(line.number, "closed"), echoes.key(Kind.CLOSED))
    return [line.comment(wording.duplicate(event)), close]


def _reopening(line: Line, event: Event, tried: Tried) -> list[Step]:
    return [Step("reopen", lambda: line.writer.set_state(line.number, "open"), echoes.key(Kind.REOPENED))]


def _among(accounts: list[Account], person: Person | None) -> str:
    """Their login as GitHub has it now, if they are among the accounts."""
    if person is None:
        return ""
    if person.github_id:
        return next((each.login for each in accounts if each.id == person.github_id), "")
    return next((each.login for each in accounts if each.login.lower() == person.handle.lower()), "")


def _nothing_left(tried: Tried, reason: str) -> list[Step]:
    """GitHub is as it should be. If we sent anything, that was our doing."""
    if not tried:
        raise NotToBeSent(reason)
    return []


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
