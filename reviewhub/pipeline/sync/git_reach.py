"""Finds the pull requests that a git source has merged, and that are not stored."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from django.conf import settings

from reviewhub.git import history
from reviewhub.git.history import LoggedCommit
from reviewhub.pulls.models import Repository


def unread_refs(
    repository: Repository, heads: Mapping[int, str], commits: Sequence[LoggedCommit]
) -> dict[int, datetime]:
    """When each was merged, by number, the latest first. `commits` is the default branch."""
    arrivals = history.arrival_times(commits)
    merged = {number: arrivals[head] for number, head in heads.items() if head in arrivals}
    for commit in reversed(commits):
        if (number := commit.pull_number) and number in heads:
            merged[number] = arrivals[commit.id]
    unread = merged.keys() - set(repository.pulls.values_list("number", flat=True))
    return {number: merged[number] for number in sorted(unread, key=merged.__getitem__, reverse=True)}


def last_uncredited(repository: Repository, commits: Sequence[LoggedCommit]) -> datetime | None:
    """For a source with no pull request refs, where only a commit's subject tells of an earlier one.

    The author of a merge commit is whoever merged, so nobody is credited with what it names.
    """
    plain = [commit.id for commit in commits if len(commit.parents) < 2]
    credited = {*plain[: settings.HISTORY_COMMITS], *repository.pulls.values_list("merge_commit", flat=True)}
    times = (commit.committed_at for commit in commits if commit.pull_number and commit.id not in credited)
    return max(times, default=None)
