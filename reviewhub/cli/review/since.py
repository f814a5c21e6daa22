"""Sets a review against one of an earlier head."""

import re
from dataclasses import replace

from reviewhub import environment
from reviewhub.analysis.change import Change
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.following.moves import Moves
from reviewhub.analysis.following.pushes import follow
from reviewhub.analysis.report import Report
from reviewhub.analysis.standards import Standards
from reviewhub.cli.review.subject import Base, OnGitHub, Subject
from reviewhub.errors import BadInput
from reviewhub.git import history
from reviewhub.git.mirror import Mirror
from reviewhub.git.ranges import commit_named
from reviewhub.git.remote import Remote, RemoteError
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits

_FULL_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def set_against(
    revision: str, report: Report, subject: Subject, standards: Standards, limits: Limits
) -> Report:
    change, base = subject.change, subject.base
    if base is None or not change.has_commits:
        raise BadInput("A patch has no earlier head. Give --since with a range or a pull request.")
    head = _fetched(revision, base.repo, subject.pull) if subject.pull else commit_named(base.repo, revision)
    old_change = Change.between(base.repo, _merge_base(revision, head, base, change), head, limits)
    earlier = analyze(replace(old_change, description=change.description), limits, standards)
    if earlier.validation.is_partial:
        remark = f"Part of {head[:8]} was not checked, so a finding that is called new may be older."
        notes = (*report.validation.not_checked, remark)
        report = replace(report, validation=replace(report.validation, not_checked=notes))
    moves = Moves.between(base.repo, head, change, earlier.findings, limits)
    return follow(report, standards, head, earlier.findings, moves)


def _fetched(revision: str, repo: Repo, pull: OnGitHub) -> str:
    """A head from before a force-push is on no ref, but GitHub may still give it by its full id."""
    if _FULL_ID.fullmatch(revision):
        remote = Remote(f"{pull.site}/{pull.full_name}.git", environment.secret("GITHUB_TOKEN"))
        try:
            Mirror(repo.path, remote).fetch_commit(revision)
        except RemoteError as error:
            raise BadInput(str(error)) from None
    try:
        return commit_named(repo, revision)
    except BadInput:
        raise BadInput(
            f"{pull.full_name} gives no commit {revision!r}. Give --since the full id of an earlier head."
        ) from None


def _merge_base(revision: str, head: str, base: Base, change: Change) -> str:
    """The earlier head has its own, if the change has been rebased since."""
    is_merged = history.is_ancestor(base.repo, change.head, base.commit)
    found = base.repo.merge_base(change.base if is_merged else base.commit, head)
    if found is None:
        raise BadInput(f"{revision!r} shares no history with `{base.name}`. Give --since an earlier head.")
    if found == head:
        raise BadInput(f"{revision!r} is part of `{base.name}`. Give --since an earlier head of the change.")
    return found
