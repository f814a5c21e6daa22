"""The pull requests of a clone that has `refs/pull/*`."""

from collections.abc import Iterator

from reviewhub.git import history
from reviewhub.git.repo import Repo


def pull_requests(repo: Repo, *, unmerged: bool = False) -> Iterator[tuple[str, str]]:
    """The merge base and the head of each, oldest first."""
    merged = {commit.pull_number for commit in history.log(repo, "HEAD", merges=True)} if unmerged else set()
    options = ("--sort=version:refname", "--format=%(objectname) %(refname)")
    for head, ref in map(str.split, repo.text("for-each-ref", *options, "refs/pull/*/head").splitlines()):
        base = repo.merge_base("HEAD", head)
        if base and base != head and int(ref.split("/")[2]) not in merged:
            yield base, head
