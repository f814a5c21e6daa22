"""What the REST API lets a token do to a pull request or an issue, and how it refuses."""

import json
import re
from dataclasses import dataclass, field
from urllib.parse import unquote
from weakref import WeakKeyDictionary

from tests.support.github.issues import as_issue
from tests.support.github.messages import Response
from tests.support.github.rest import paged, pull_json, user_json
from tests.support.github.routes import not_found, repository_route

LONGEST_BODY = 65_536
_STATES = {"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED", "COMMENT": "COMMENTED"}


@dataclass
class Rights:
    """Everyone may do everything, but for the logins that a test adds."""

    strangers: set = field(default_factory=set)  # No collaborators, so they cannot review or be assigned.
    passed_over: set = field(default_factory=set)  # Asking them succeeds, and adds nobody.


_RIGHTS = WeakKeyDictionary()


def rights_in(repository):
    return _RIGHTS.setdefault(repository, Rights())


def write_route(method, pattern, name):
    """The handler gets the repository, the token's account, the JSON sent and the pattern's groups."""

    def register(handler):
        def check(repository, request, **groups):
            if not request.account:
                return Response.refusal(401, "Requires authentication")
            return handler(repository, request.account, json.loads(request.body or "{}"), **groups)

        return repository_route(method, pattern, name)(check)

    return register


def pull_route(method, pattern, name):
    """As `write_route`, with the pull request in place of the repository. `N` stands for its number.

    Below `/issues` it may be an issue.
    """

    def register(handler):
        def find(repository, by, sent, number, **groups):
            pull = repository.pulls.get(int(number))
            if pattern.startswith("/issues") and (issue := repository.issues.get(int(number))):
                return handler(issue, by, sent, **groups) if issue.is_here else Response.refusal(410, "Gone")
            return handler(pull, by, sent, **groups) if pull else not_found()

        return write_route(method, pattern.replace("/N", r"/(?P<number>\d+)"), name)(find)

    return register


def invalid(*errors, message="Validation Failed"):
    return Response.json({"message": message, "errors": errors}, 422)


def _unprocessable(error):
    return invalid(error, message="Unprocessable Entity")


# Reviews


@pull_route("POST", "/pulls/N/reviews", "review")
def create_review(pull, by, sent):
    state, body = _STATES.get(sent.get("event"), "PENDING"), sent.get("body", "")
    commit = sent.get("commit_id", pull.head)
    if by is pull.author and state in ("APPROVED", "CHANGES_REQUESTED"):
        verb = "approve" if state == "APPROVED" else "request changes on"
        return _unprocessable(f"Can not {verb} your own pull request")
    if not body and state in ("CHANGES_REQUESTED", "COMMENTED"):
        return _unprocessable("Body is required")
    if commit != pull.head and not pull.repository.storage.has(commit):
        return _unprocessable("The commitOID is not part of the pull request")
    comments = sent.get("comments", [])
    if any(len(text) > LONGEST_BODY for text in (body, *(each["body"] for each in comments))):
        return _unprocessable("Body is too long (maximum is 65536 characters)")
    for comment in comments:
        if problem := _misplacement(pull, commit, comment):
            return _unprocessable(problem)
    review = pull.review(by, state, body)
    review.commit = commit
    for comment in comments:
        position = {name: comment[name] for name in ("line", "start_line", "side") if name in comment}
        pull.open_thread(review, comment["path"], comment["body"], **position)
    return Response.json(_review_json(review))


def _misplacement(pull, commit, comment):
    """A comment's lines must all lie in one hunk of the diff."""
    span = f"{pull.repository.branches[pull.base]}...{commit}"
    if not (patch := pull.repository.storage.git("diff", span, "--", f":(literal){comment['path']}")):
        return "Path could not be resolved"
    sign = "-" if comment.get("side") == "LEFT" else r"-\S+ \+"
    headers = re.findall(rf"^@@ {sign}(\d+)(?:,(\d+))?", patch, re.MULTILINE)
    hunks = [range(int(start), int(start) + int(length or 1)) for start, length in headers]
    if not (hunk := next((each for each in hunks if comment.get("line") in each), None)):
        return "Line could not be resolved"
    if "start_line" not in comment:
        return None
    if comment["start_line"] >= comment["line"]:
        return "Pull request review thread start line must precede the end line."
    if comment["start_line"] not in hunk:
        return "Pull request review thread start line must be part of the same hunk as the line."
    return None


@repository_route("GET", r"/pulls/(?P<number>\d+)/reviews", "reviews")
def list_reviews(repository, request, number):
    return paged(repository.site, request, repository.pulls[int(number)].reviews, _review_json)


@pull_route("PUT", r"/pulls/N/reviews/(?P<review_id>\d+)/dismissals", "dismiss")
def dismiss_review(pull, by, sent, review_id):
    if not (review := next((each for each in pull.reviews if each.id == int(review_id)), None)):
        return not_found()
    if review.state not in ("APPROVED", "CHANGES_REQUESTED"):
        return _unprocessable(f"Can not dismiss a {review.state.lower()} pull request review")
    pull.dismiss(review, by=by, message=sent["message"])
    return Response.json(_review_json(review))


def _review_json(review):
    return {"id": review.id, "node_id": f"PRR_{review.id}", "state": review.state}


@pull_route("POST", "/pulls/N/requested_reviewers", "request")
def request_reviews(pull, by, sent):
    rights, logins = rights_in(pull.repository), sent["reviewers"]
    if pull.author.login in logins:
        return Response.refusal(422, "Review cannot be requested from pull request author.")
    if rights.strangers.intersection(logins):
        return Response.refusal(422, "Reviews may only be requested from collaborators.")
    for login in logins:
        if login not in rights.passed_over and pull.repository.site.account(login) not in pull.requests:
            pull.request(login, by=by)
    return Response.json(pull_json(pull), 201)


@pull_route("DELETE", "/pulls/N/requested_reviewers", "withdraw")
def withdraw_requests(pull, by, sent):
    for reviewer in [each for each in pull.requests if each.login in sent["reviewers"]]:
        pull.withdraw_request(reviewer, by=by)
    return Response.json(pull_json(pull))


@pull_route("DELETE", "/issues/N/assignees", "unassign")
def remove_assignees(pull, by, sent):
    for assignee in [each for each in pull.assignees if each.login in sent["assignees"]]:
        pull.unassign(assignee, by=by)
    return Response.json(as_issue(pull))


# Comments


@pull_route("POST", "/issues/N/comments", "comment")
def create_comment(pull, by, sent):
    if refusal := _refusal_of_body(sent):
        return refusal
    pull.comment(by, sent["body"])
    return Response.json(_comment_json(pull.comments[-1]), 201)


@repository_route("GET", r"/issues/(?P<number>\d+)/comments", "comments")
def list_comments(repository, request, number):
    return paged(repository.site, request, repository.pulls[int(number)].comments, _comment_json)


@write_route("PATCH", r"/issues/comments/(?P<comment_id>\d+)", "edit_comment")
def edit_comment(repository, by, sent, comment_id):
    if refusal := _refusal_of_body(sent):
        return refusal
    for pull in repository.pulls.values():
        for comment in (each for each in pull.comments if each.id == int(comment_id)):
            comment.body = sent["body"]
            pull.edit()
            return Response.json(_comment_json(comment))
    return not_found()


def _refusal_of_body(sent):
    error = {"resource": "IssueComment", "code": "unprocessable", "field": "data"}
    if not sent.get("body", "").strip():
        return invalid(error | {"message": "Body cannot be blank"})
    if len(sent["body"]) > LONGEST_BODY:
        return invalid(error | {"message": "Body is too long (maximum is 65536 characters)"})
    return None


def _comment_json(comment):
    user = user_json(comment.author)
    return {"id": comment.id, "node_id": f"C_{comment.id}", "body": comment.body, "user": user}


# Labels and state


@pull_route("POST", "/issues/N/labels", "label")
def add_labels(pull, by, sent):
    if any(len(name) > 50 for name in sent["labels"]):
        return invalid({"resource": "Label", "field": "name", "code": "invalid"})
    for name in sent["labels"]:
        if name.lower() not in map(str.lower, pull.labels):
            pull.label(name, by=by)
    return Response.json(as_issue(pull)["labels"])


@pull_route("DELETE", "/issues/N/labels/(?P<name>.+)", "unlabel")
def remove_label(pull, by, sent, name):
    if not (held := next((each for each in pull.labels if each.lower() == unquote(name).lower()), None)):
        return Response.refusal(404, "Label does not exist")
    pull.unlabel(held, by=by)
    return Response.json(as_issue(pull)["labels"])


@pull_route("PATCH", "/pulls/N", "set_state")
def set_state(pull, by, sent):
    if pull.state == "MERGED" and sent["state"] == "open":
        message = "state cannot be changed. The pull request has been merged."
        return invalid({"resource": "PullRequest", "code": "custom", "field": "state", "message": message})
    if change := {("OPEN", "closed"): pull.close, ("CLOSED", "open"): pull.reopen}.get(
        (pull.state, sent["state"])
    ):
        change(by=by)
    return Response.json(pull_json(pull))
