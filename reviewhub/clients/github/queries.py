"""Our GraphQL queries. They ask nothing about teams, so a token needs no `read:org` scope."""

from collections.abc import Callable
from dataclasses import dataclass

_WHO = """
fragment Who on Actor {
  __typename login
  ... on User { databaseId } ... on Bot { databaseId } ... on Mannequin { databaseId }
}"""
PAGE_INFO = "pageInfo { hasNextPage endCursor }"


@dataclass(frozen=True)
class Connection:
    """A list on a node. Its first page comes with the node, and any further ones are asked for."""

    owner: str
    name: str
    first: int
    fields: str
    arguments: str = ""

    def selection(self, paging: str = "") -> str:
        paging = paging or f"first: {self.first}"
        return f"{self.name}({paging} {self.arguments}) {{ {PAGE_INFO} nodes {{ {self.fields} }} }}"

    def query_for_more(self) -> str:
        selection = self.selection("first: 100, after: $after")
        node = f"node(id: $id) {{ ... on {self.owner} {{ {selection} }} }}"
        query = f"query More($id: ID!, $after: String) {{ {node} }}"
        return query + _WHO if "...Who" in query else query


# GitHub's type, our kind of event, and what else to ask of it.
TIMELINE_EVENTS = {
    "AssignedEvent": ("assigned", "ASSIGNED_EVENT", "assignee { ...Who }"),
    "ClosedEvent": ("closed", "CLOSED_EVENT", ""),
    "ConvertToDraftEvent": ("drafted", "CONVERT_TO_DRAFT_EVENT", ""),
    "HeadRefForcePushedEvent": ("pushed", "HEAD_REF_FORCE_PUSHED_EVENT", "afterCommit { oid }"),
    "LabeledEvent": ("labeled", "LABELED_EVENT", "label { name }"),
    "MergedEvent": ("merged", "MERGED_EVENT", ""),
    "ReadyForReviewEvent": ("undrafted", "READY_FOR_REVIEW_EVENT", ""),
    "RenamedTitleEvent": ("retitled", "RENAMED_TITLE_EVENT", "currentTitle previousTitle"),
    "ReopenedEvent": ("reopened", "REOPENED_EVENT", ""),
    "ReviewDismissedEvent": (
        "review_dismissed",
        "REVIEW_DISMISSED_EVENT",
        "dismissalMessage previousReviewState pullRequestCommit { id } review { id author { ...Who } }",
    ),
    "ReviewRequestedEvent": ("assigned", "REVIEW_REQUESTED_EVENT", "requestedReviewer { ...Who }"),
    "ReviewRequestRemovedEvent": (
        "unassigned",
        "REVIEW_REQUEST_REMOVED_EVENT",
        "requestedReviewer { ...Who }",
    ),
    "UnassignedEvent": ("unassigned", "UNASSIGNED_EVENT", "assignee { ...Who }"),
    "UnlabeledEvent": ("unlabeled", "UNLABELED_EVENT", "label { name }"),
}

THREAD_COMMENTS = Connection(
    "PullRequestReviewThread",
    "comments",
    20,
    "id state body url createdAt author { ...Who } pullRequestReview { id }",
)
PULL_CONNECTIONS = (
    Connection("PullRequest", "labels", 30, "name"),
    Connection("PullRequest", "assignees", 10, "...Who"),
    Connection("PullRequest", "reviewRequests", 30, "asCodeOwner requestedReviewer { ...Who }"),
    Connection(
        "PullRequest",
        "reviews",
        50,
        "id state body submittedAt authorCanPushToRepository author { ...Who } commit { oid }",
    ),
    Connection(
        "PullRequest", "reviewThreads", 20, f"id path line diffSide isResolved {THREAD_COMMENTS.selection()}"
    ),
    Connection("PullRequest", "comments", 50, "id body createdAt author { ...Who }"),
    Connection(
        "PullRequest",
        "timelineItems",
        50,
        "__typename "
        + " ".join(
            f"... on {name} {{ id createdAt actor {{ ...Who }} {more} }}"
            for name, (_, _, more) in TIMELINE_EVENTS.items()
        ),
        arguments=f"itemTypes: [{', '.join(item_type for _, item_type, _ in TIMELINE_EVENTS.values())}]",
    ),
)

_PULL = f"""
fragment Pull on PullRequest {{
  id title body state isDraft createdAt updatedAt closedAt baseRefName headRefName
  author {{ ...Who }} mergeCommit {{ oid }} reviewDecision autoMergeRequest {{ enabledAt }}
  number headRefOid mergeable
  commits(last: 1) {{ nodes {{ commit {{ committedDate committer {{ user {{ ...Who }} }} }} }} }}
  {" ".join(connection.selection() for connection in PULL_CONNECTIONS)}
}}{_WHO}"""


def listing(name: str, fields: str, *, beside: str = "") -> str:
    return f"""
query {name}(
  $owner: String!, $name: String!, $size: Int!, $after: String,
  $states: [PullRequestState!]!, $order: IssueOrder!
) {{
  repository(owner: $owner, name: $name) {{
    databaseId {beside}
    pullRequests(first: $size, after: $after, states: $states, orderBy: $order) {{
      totalCount {PAGE_INFO} nodes {{ {fields} }}
    }}
  }}
}}"""


def batch(name: str, count: int, fields: Callable[[str], str], kind: str = "pullRequest") -> str:
    """Asks for the pull requests numbered `$p0`, `$p1` and so on. `fields` is given each one's variable."""
    aliases = [f"p{index}" for index in range(count)]
    variables = ", ".join(f"${alias}: Int!" for alias in aliases)
    pulls = " ".join(f"{alias}: {kind}(number: ${alias}) {{ {fields(f'${alias}')} }}" for alias in aliases)
    return f"""
query {name}($owner: String!, $name: String!, {variables}) {{
  repository(owner: $owner, name: $name) {{ databaseId {pulls} }}
}}"""


def some_pulls(count: int) -> str:
    return batch("SomePulls", count, lambda _: "...Pull") + _PULL


BOARD = listing("Board", "...Pull") + _PULL
NUMBERS = listing("Numbers", "number")
ONE_PULL = (
    """
query OnePull($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { databaseId pullRequest(number: $number) { ...Pull } }
}"""
    + _PULL
)
