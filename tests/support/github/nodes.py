"""What GraphQL fields resolve to: dictionaries, with a function for each field that takes arguments."""

import base64
import json
import re

from tests.support.github import issues, runs
from tests.support.github.accounts import Account
from tests.support.github.messages import FieldError, timestamp


def root(site):
    def repository(info, owner, name, **_):
        if found := site.find(f"{owner}/{name}"):
            return _repository(found)
        raise FieldError("NOT_FOUND", f"Could not resolve to a Repository with the name '{owner}/{name}'.")

    def node(info, **arguments):
        for pull in (pull for hosted in site.repositories for pull in list(hosted.pulls.values())):
            if arguments["id"] == f"PR_{pull.id}":
                return _pull(pull)
            for thread in pull.threads:
                if arguments["id"] == f"PRRT_{thread.id}":
                    return _thread(thread)
        raise FieldError("NOT_FOUND", "Could not resolve to a node with that global id.")

    return {"repository": repository, "node": node}


def _repository(repository):
    def pull_requests(info, **arguments):
        order = arguments["orderBy"]["field"].removesuffix("_AT").lower()
        descending = arguments["orderBy"]["direction"] == "DESC"
        # What a missing filter means is not documented, so the stand-in gives the less helpful answer.
        pulls = repository.listed(arguments.get("states") or ["OPEN"], order, descending=descending)
        sign = -1 if descending else 1
        positions = [[sign * part for part in pull.position(order)] for pull in pulls]
        return _connection(pulls, _pull, positions)(info, **arguments)

    def pull_request(info, number):
        if number not in repository.pulls:
            raise FieldError("NOT_FOUND", f"Could not resolve to a PullRequest with the number of {number}.")
        return _pull(repository.pulls[number])

    def commit(info, oid):
        return runs.commit_fields(repository, oid, _connection)

    tip = repository.branches.get(repository.default_branch)
    return {
        "databaseId": repository.id,
        "pullRequests": pull_requests,
        "pullRequest": pull_request,
        **issues.repository_fields(repository, _connection, _actor),
        "object": commit,
        "defaultBranchRef": tip and {"target": lambda info: commit(info, tip)},
    }


def _pull(pull):
    def timeline(info, **arguments):
        wanted = [item for item in pull.timeline if _item_type(item) in arguments["itemTypes"]]
        return _connection(wanted, lambda item: _timeline_item(item, pull.repository))(info, **arguments)

    head = {
        **runs.commit_fields(pull.repository, pull.head, _connection),
        "committedDate": timestamp(pull.committed_at),
        "committer": {"user": _actor(pull.committer) if pull.committer.kind == "User" else None},
    }
    return {
        "__typename": "PullRequest",
        "id": f"PR_{pull.id}",
        "number": pull.number,
        "title": pull.title,
        "body": pull.body,
        "author": _actor(pull.author),
        "state": pull.state,
        "isDraft": pull.is_draft,
        "createdAt": timestamp(pull.created_at),
        "updatedAt": timestamp(pull.updated_at),
        "closedAt": timestamp(pull.closed_at),
        "baseRefName": pull.base,
        "headRefName": f"change-{pull.number}",
        "headRefOid": pull.head,
        "mergeable": pull.mergeable,
        "reviewDecision": pull.review_decision,
        "autoMergeRequest": {"enabledAt": timestamp(pull.updated_at)} if pull.merges_itself else None,
        "mergeCommit": pull.merge_commit and {"oid": pull.merge_commit},
        "commits": {"nodes": [{"commit": head}]},
        "labels": _connection(pull.labels, lambda name: {"name": name}),
        "assignees": _connection(pull.assignees, _actor),
        "reviewRequests": _connection(list(pull.requests.items()), _request),
        "reviews": _connection(pull.reviews, lambda review: _review(review, pull.repository)),
        "reviewThreads": _connection(pull.threads, _thread),
        "comments": _connection(pull.comments, _comment),
        "timelineItems": timeline,
        **issues.pull_fields(pull, _connection, _actor),
    }


def _request(request):
    reviewer, as_code_owner = request
    return {"requestedReviewer": _actor(reviewer), "asCodeOwner": as_code_owner}


def _review(review, repository):
    return {
        "id": f"PRR_{review.id}",
        "author": _actor(review.author),
        "authorCanPushToRepository": review.author.login in repository.writers,
        "state": review.state,
        "body": review.body,
        "submittedAt": None if review.state == "PENDING" else timestamp(review.at),
        "commit": None if review.commit in repository.lost_commits else {"oid": review.commit},
    }


def _thread(thread):
    return {
        "__typename": "PullRequestReviewThread",
        "id": f"PRRT_{thread.id}",
        "path": thread.path,
        "line": thread.line,
        "diffSide": thread.side,
        "isResolved": thread.is_resolved,
        "comments": _connection(thread.comments, _comment),
    }


def _comment(comment):
    review = comment.review
    return {
        "id": f"C_{comment.id}",
        "author": _actor(comment.author),
        "body": comment.body,
        "url": f"https://github.example/comments/{comment.id}",
        "createdAt": timestamp(comment.at),
        "state": "PENDING" if review and review.state == "PENDING" else "SUBMITTED",
        "pullRequestReview": review and {"id": f"PRR_{review.id}"},
    }


def _timeline_item(item, repository):
    details = {
        key: _actor(value) if isinstance(value, Account) else value for key, value in item.details.items()
    }
    if "review" in details:
        details["review"] = _review(details["review"], repository)
    common = {"id": f"E_{item.id}", "createdAt": timestamp(item.at), "actor": _actor(item.actor)}
    return {"__typename": item.kind, **common, **details}


def _item_type(item):
    return re.sub(r"(?<=.)(?=[A-Z])", "_", item.kind).upper()


def _actor(account):
    if account.is_deleted:
        return None
    return {"__typename": account.kind, "login": account.login, "databaseId": account.id}


def _connection(items, render, positions=None):
    """As on GitHub, a cursor holds the last item's place in the order, and no offset."""

    def page(info, first=0, after=None, **_):
        rows = list(zip(positions or ([index] for index in range(len(items))), items, strict=True))
        start = _position(after) if after else []
        remaining = [row for row in rows if row[0] > start]
        shown = remaining[: min(first, info.context.largest_page)]
        cursor = base64.b64encode(json.dumps(shown[-1][0]).encode()).decode() if shown else None
        return {
            "totalCount": len(rows),
            "pageInfo": {"hasNextPage": len(remaining) > len(shown), "endCursor": cursor},
            "nodes": [render(item) for _, item in shown],
        }

    return page


def _position(cursor):
    try:
        return json.loads(base64.b64decode(cursor))
    except ValueError:
        raise FieldError("INVALID_CURSOR_ARGUMENTS", f"`{cursor}` does not appear to be valid.") from None
