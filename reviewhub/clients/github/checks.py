"""Reads checks: a cheap summary of every open pull request's, and the runs of a few."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from reviewhub.clients.github import check_nodes, check_queries, nodes
from reviewhub.clients.github.errors import BadCursor, Garbled, Rejected, TooHeavy, parsing
from reviewhub.clients.github.querying import (
    INCOMPLETE,
    RepositoryQueries,
    failures_in,
    listed,
    next_cursor,
    pull_list,
)
from reviewhub.clients.github.transport import FailedField, GraphQLReply, Json
from reviewhub.clients.github.values import Listing, Pulse, RemoteChecks, Status


class ChecksReader(RepositoryQueries):
    """What cannot be read whole is left out: half of the runs could pass for a green head."""

    _counts_by_state = True  # Until an older Enterprise Server refuses to.

    @parsing()
    def pulse(self, cursor: str, size: int) -> Pulse:
        reply = self._list(check_queries.PULSE, Listing.ALL_OPEN, cursor, size)
        statuses = []
        for node, failures in listed(reply):
            commit = _head_of(node, failures)
            summary = check_nodes.summary(commit, node["baseRefName"]) if commit else None
            statuses.append(Status(node["number"], node["headRefOid"], nodes.has_conflict(node), summary))
        tip = _tip_of_default_branch(reply)
        return Pulse(statuses, check_nodes.summary(tip) if tip else None, next_cursor(pull_list(reply)))

    @parsing()
    def of_pulls(self, numbers: Sequence[int]) -> dict[int, RemoteChecks]:
        """In one request, unless a head has over a hundred. Raises `TooHeavy` where fewer may help."""
        found = {}
        for node, failures in self._batch(check_queries.runs_of_pulls(len(numbers)), numbers):
            with suppress(TooHeavy, Garbled, BadCursor), parsing():
                if commit := _head_of(node, failures):
                    found[node["number"]] = self._whole(commit, node["baseRefName"], number=node["number"])
        return found

    @parsing()
    def of_default_branch(self) -> RemoteChecks | None:
        tip = _tip_of_default_branch(self._query(check_queries.DEFAULT_BRANCH))
        return self._whole(tip) if tip else None

    def _whole(self, commit: Json, base_branch: str = "", **pull: int) -> RemoteChecks:
        page = commit["statusCheckRollup"] and commit["statusCheckRollup"]["contexts"]
        contexts = list(page["nodes"]) if commit["statusCheckRollup"] else []
        while page and (cursor := next_cursor(page)):
            more = check_queries.more_runs(of_pull=bool(pull))
            reply = super()._query(more, oid=commit["oid"], after=cursor, **pull)
            if reply.failures:
                raise TooHeavy(INCOMPLETE)
            page = reply.data["repository"]["object"]["statusCheckRollup"]["contexts"]
            contexts += page["nodes"]
        runs = check_nodes.runs(contexts, commit)
        # Without counts, a red head's summary would not tell when the rest of its runs end.
        is_telling = self._counts_by_state or all(run.state != "running" for run in runs)
        summary = check_nodes.summary(commit, base_branch) if is_telling else ""
        return RemoteChecks(commit["oid"], summary, runs)

    def _query(self, query: str, **variables: Any) -> GraphQLReply:
        if self._counts_by_state:
            try:
                return super()._query(query + check_queries.SUMMARY, **variables)
            except Rejected as refusal:
                if check_queries.BY_STATE not in str(refusal):
                    raise
                self._counts_by_state = False
        return super()._query(query + check_queries.OLDER_SUMMARY, **variables)


def _head_of(node: Json, failures: Sequence[FailedField]) -> Json | None:
    commit = nodes.last_commit(node)
    return commit if commit.get("oid") == node["headRefOid"] and all(map(_is_dispensable, failures)) else None


def _tip_of_default_branch(reply: GraphQLReply) -> Json | None:
    tip: Json | None = (reply.data["repository"]["defaultBranchRef"] or {}).get("target")
    return tip if all(map(_is_dispensable, failures_in(reply, "defaultBranchRef"))) else None


def _is_dispensable(failure: FailedField) -> bool:
    """A token that may not see workflows may still see what they report."""
    return failure.is_forbidden and not {"checkSuites", "suiteCount"}.isdisjoint(failure.path)
