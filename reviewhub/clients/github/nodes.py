"""Turns GraphQL nodes into values. Any nested object can be null, and any enum can grow."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from reviewhub.clients.github import accounts
from reviewhub.clients.github.queries import TIMELINE_EVENTS
from reviewhub.clients.github.transport import Json
from reviewhub.clients.github.values import (
    Discussion,
    RemoteComment,
    RemoteDismissal,
    RemoteEvent,
    RemotePull,
    RemoteReview,
    RemoteThread,
    ReviewRequest,
    State,
)

_STATES: dict[str, State] = {"OPEN": "open", "MERGED": "merged"}
_VERDICTS = {"APPROVED": "approve", "CHANGES_REQUESTED": "request_changes", "DISMISSED": "dismissed"}
_GATES = {"APPROVED", "CHANGES_REQUESTED", "REVIEW_REQUIRED"}
_WEB_COMMITTER = "web-flow"  # Commits whatever is done on GitHub's pages, whoever clicked.
_CONFLICTS = {"MERGEABLE": False, "CONFLICTING": True}


def items(node: Json, connection: str) -> list[Json]:
    return [item for item in (node.get(connection) or {}).get("nodes") or () if item]


def is_older(node: Json, time: datetime) -> bool:
    """False if it does not say."""
    try:
        return datetime.fromisoformat(node["updatedAt"]) < time
    except (KeyError, TypeError, ValueError):
        return False


def pull(node: Json) -> RemotePull:
    committed = last_commit(node).get("committedDate")
    committer = accounts.from_graphql((last_commit(node).get("committer") or {}).get("user"))
    return RemotePull(
        number=node["number"],
        title=node["title"],
        body=node["body"],
        author=accounts.from_graphql(node["author"]),
        state=_STATES.get(node["state"], "closed"),
        is_draft=node["isDraft"],
        base_branch=node["baseRefName"],
        head_branch=node["headRefName"],
        head=node["headRefOid"],
        merge_commit=_inner(node, "mergeCommit", "oid"),
        created_at=datetime.fromisoformat(node["createdAt"]),
        updated_at=datetime.fromisoformat(node["updatedAt"]),
        closed_at=datetime.fromisoformat(node["closedAt"]) if node["closedAt"] else None,
        labels=[label["name"] for label in items(node, "labels")],
        assignees=[known for user in items(node, "assignees") if (known := accounts.from_graphql(user))],
        requests=[
            ReviewRequest(reviewer, request["asCodeOwner"])
            for request in items(node, "reviewRequests")
            if (reviewer := accounts.from_graphql(request["requestedReviewer"]))
        ],
        committed_at=datetime.fromisoformat(committed) if committed else None,
        committer=committer if committer and committer.login != _WEB_COMMITTER else None,
        gate=node["reviewDecision"].lower() if node["reviewDecision"] in _GATES else "",
        merges_itself=bool(node["autoMergeRequest"]),
        has_conflict=has_conflict(node),
        discussion=_discussion(node),
    )


def has_conflict(node: Json) -> bool | None:
    return _CONFLICTS.get(node["mergeable"])


def _discussion(node: Json) -> Discussion:
    return Discussion(
        reviews=list(_reviews(node)),
        events=[*_comments(node), *_timeline(node)],
        threads=list(_threads(node)),
        requesters={
            reviewer: accounts.from_graphql(item["actor"])
            for item in _happenings(node, "ReviewRequestedEvent")
            if (reviewer := accounts.from_graphql(item["requestedReviewer"]))
        },
    )


def _threads(node: Json) -> Iterator[RemoteThread]:
    for thread in items(node, "reviewThreads"):
        comments = [
            RemoteComment(
                accounts.from_graphql(each["author"]),
                each["body"],
                datetime.fromisoformat(each["createdAt"]),
                each["url"],
            )
            for each in items(thread, "comments")
            if each["state"] != "PENDING"
        ]
        if comments:
            line = thread["line"] if thread["diffSide"] == "RIGHT" else None
            yield RemoteThread(thread["path"], line, thread["isResolved"], comments)


def _happenings(node: Json, kind: str) -> Iterator[Json]:
    return (item for item in items(node, "timelineItems") if item["__typename"] == kind)


def _dismissals(node: Json) -> dict[str, RemoteDismissal]:
    return {
        _inner(item, "review", "id"): RemoteDismissal(
            at=datetime.fromisoformat(item["createdAt"]),
            by=accounts.from_graphql(item["actor"]),
            former_verdict=_VERDICTS.get(item["previousReviewState"], "comment"),
            is_by_push=bool(item["pullRequestCommit"]),
        )
        for item in _happenings(node, "ReviewDismissedEvent")
    }


def _reviews(node: Json) -> Iterator[RemoteReview]:
    dismissals = _dismissals(node)
    first_comments, replies = _by_review(node, slice(1)), _by_review(node, slice(1, None))
    for review in items(node, "reviews"):
        if review["state"] != "PENDING" and review["submittedAt"]:
            is_dismissed = review["state"] == "DISMISSED"
            yield RemoteReview(
                id=review["id"],
                author=accounts.from_graphql(review["author"]),
                verdict=_VERDICTS.get(review["state"], "comment"),
                body=review["body"],
                head=_inner(review, "commit", "oid"),
                at=datetime.fromisoformat(review["submittedAt"]),
                first_comments=first_comments[review["id"]],
                replies=replies[review["id"]],
                counts=bool(review["authorCanPushToRepository"]),
                dismissal=dismissals.get(review["id"], RemoteDismissal()) if is_dismissed else None,
            )


def _by_review(node: Json, part: slice) -> defaultdict[str, list[str]]:
    """The texts in that part of each thread, by the id of their review."""
    texts = defaultdict(list)
    for thread in items(node, "reviewThreads"):
        for comment in items(thread, "comments")[part]:
            texts[_inner(comment, "pullRequestReview", "id")].append(comment["body"])
    return texts


def _comments(node: Json) -> Iterator[RemoteEvent]:
    places = [(node, ""), *((thread, thread["path"]) for thread in items(node, "reviewThreads"))]
    for place, path in places:
        for comment in items(place, "comments"):
            if comment.get("state") != "PENDING":
                at, author = (
                    datetime.fromisoformat(comment["createdAt"]),
                    accounts.from_graphql(comment["author"]),
                )
                yield RemoteEvent(comment["id"], "commented", at, author, subject=path, text=comment["body"])


def _timeline(node: Json) -> Iterator[RemoteEvent]:
    for item in items(node, "timelineItems"):
        if item["__typename"] not in TIMELINE_EVENTS:
            continue
        kind = TIMELINE_EVENTS[item["__typename"]][0]
        dismissed = item.get("review") or {}
        person = accounts.from_graphql(
            item.get("requestedReviewer") or item.get("assignee") or dismissed.get("author")
        )
        if person or kind not in ("assigned", "unassigned"):
            yield RemoteEvent(
                id=item["id"],
                kind=kind,
                at=datetime.fromisoformat(item["createdAt"]),
                actor=accounts.from_graphql(item["actor"]),
                person=person,
                subject=_inner(item, "label", "name") or item.get("currentTitle") or "",
                text=item.get("previousTitle") or item.get("dismissalMessage") or "",
                review_id=dismissed.get("id") or "",
                head=_inner(item, "afterCommit", "oid"),
            )


def last_commit(node: Json) -> Json:
    return next((item["commit"] for item in items(node, "commits") if item["commit"]), {})


def _inner(node: Json, outer: str, field: str) -> str:
    return str((node.get(outer) or {}).get(field) or "")
