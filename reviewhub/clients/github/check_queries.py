"""Our queries about checks. They go by the commit: older Enterprise Servers have no other way."""

from reviewhub.clients.github.queries import PAGE_INFO, batch, listing

# Lists that are only counted cost no points. A suite that awaits approval shows in no other count.
_SUMMARY = """
fragment Summary on Commit {{
  oid suiteCount: checkSuites {{ totalCount }}
  counts: statusCheckRollup {{ {} }}
}}"""
BY_STATE = "CountsByState"
SUMMARY = _SUMMARY.format(
    "contexts { checkRunCountsByState { state count } statusContextCountsByState { state count } }"
)
OLDER_SUMMARY = _SUMMARY.format("state contexts { totalCount }")

_SUITES = """
fragment Suites on Commit {
  checkSuites(last: 100) {
    nodes { conclusion createdAt url checkRuns { totalCount } workflowRun { workflow { name } } }
  }
}"""


def _runs(*, of_pull: str = "", after: str = "null") -> str:
    required = f"isRequired(pullRequestNumber: {of_pull})" if of_pull else ""
    return f"""
statusCheckRollup {{ contexts(first: 100, after: {after}) {{ {PAGE_INFO} nodes {{
  __typename
  ... on CheckRun {{ name status conclusion startedAt completedAt detailsUrl {required} }}
  ... on StatusContext {{ context state createdAt targetUrl {required} }}
}} }} }}"""


def _head(fields: str) -> str:
    return (
        f"number headRefOid baseRefName commits(last: 1) {{ nodes {{ commit {{ ...Summary {fields} }} }} }}"
    )


def _default_branch(fields: str) -> str:
    return f"defaultBranchRef {{ target {{ ...Summary ... on Commit {{ oid {fields} }} }} }}"


def runs_of_pulls(count: int) -> str:
    return batch("Runs", count, lambda number: _head(f"...Suites {_runs(of_pull=number)}")) + _SUITES


def more_runs(*, of_pull: bool) -> str:
    runs = _runs(of_pull="$number" if of_pull else "", after="$after")
    return f"""
query MoreRuns(
  $owner: String!, $name: String!, $oid: GitObjectID!, $after: String! {"$number: Int!" if of_pull else ""}
) {{
  repository(owner: $owner, name: $name) {{ databaseId object(oid: $oid) {{ ... on Commit {{ {runs} }} }} }}
}}"""


# Each of these, and `runs_of_pulls`, needs one of the two summaries added.
PULSE = listing("Pulse", f"mergeable {_head('')}", beside=_default_branch(""))
DEFAULT_BRANCH = f"""
query BranchRuns($owner: String!, $name: String!) {{
  repository(owner: $owner, name: $name) {{ databaseId {_default_branch(_runs())} }}
}}"""
