"""Commits, and how they came to be on a branch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from reviewhub.git.repo import Repo
from reviewhub.git.text import decode_path, decode_text

_FIELDS = ("%H", "%P", "%an", "%ae", "%at", "%ct", "%s", "%b")
_REVIEW_TRAILER = re.compile(r"^(?:reviewed|acked|approved)-by: *([^<>\n]*)<([^<>\n]+)> *$", re.I | re.M)
_QUOTED_SUBJECT = re.compile(r'^(?:Revert|Reapply) ".*"')
_PULL_NUMBER = re.compile(r"^Merge pull request #([0-9]{1,9})\b|\(#([0-9]{1,9})\)")


@dataclass(frozen=True)
class Signature:
    name: str
    email: str


@dataclass(frozen=True)
class LoggedCommit:
    id: str
    parents: tuple[str, ...]
    author: Signature
    written_at: datetime
    committed_at: datetime
    subject: str
    body: str

    @property
    def reviewers(self) -> list[Signature]:
        return [Signature(name.strip(), email) for name, email in _REVIEW_TRAILER.findall(self.body)]

    @property
    def pull_number(self) -> int | None:
        """The last one named: `Revert "Fix (#12)" (#15)` landed 15."""
        numbers = _PULL_NUMBER.findall(_QUOTED_SUBJECT.sub("", self.subject))
        return int("".join(numbers[-1])) if numbers else None


def log(repo: Repo, *revisions: str, merges: bool = False, limit: int | None = None) -> list[LoggedCommit]:
    """Newest first."""
    options = [
        f"--format={'%x00'.join(_FIELDS)}",
        "-z",
        "--no-show-signature",
        "--no-notes",
        "--encoding=UTF-8",
    ]
    options += [] if merges else ["--no-merges"]
    options += [f"--max-count={limit}"] if limit else []
    fields = [decode_text(field) for field in repo.run("log", *options, *revisions, "--").split(b"\0")[:-1]]
    rows = zip(*[iter(fields)] * len(_FIELDS), strict=True)
    return [_logged(*row) for row in rows]


def _logged(
    commit: str, parents: str, name: str, email: str, written: str, committed: str, subject: str, body: str
) -> LoggedCommit:
    return LoggedCommit(
        id=commit,
        parents=tuple(parents.split()),
        author=Signature(name, email),
        written_at=_time(written),
        committed_at=_time(committed),
        subject=subject,
        body=body.strip(),
    )


def paths_of(repo: Repo, commits: Sequence[str]) -> dict[str, list[str]]:
    """The paths that each commit changes. A first commit is an import, and changes none."""
    options = ("--stdin", "-r", "-z", "--raw", "--no-renames")
    output = repo.run("diff-tree", *options, stdin="".join(f"{commit}\n" for commit in commits).encode())
    paths: dict[str, list[str]] = {commit: [] for commit in commits}
    fields, current = iter(output.split(b"\0")[:-1]), ""
    for field in fields:
        if field.startswith(b":"):
            paths[current].append(decode_path(next(fields)))
        else:
            current = field.decode()
    return paths


def commits_between(repo: Repo, old: str, new: str) -> list[str]:
    """Those that `new` has and `old` lacks, oldest first."""
    return repo.text("rev-list", "--reverse", "--topo-order", f"{old}..{new}", "--").split()


def first_parents(repo: Repo, old: str, new: str) -> list[str]:
    """The states that a branch went through after `old`, oldest first."""
    return repo.text("rev-list", "--reverse", "--first-parent", f"{old}..{new}", "--").split()


def is_ancestor(repo: Repo, commit: str, tip: str) -> bool:
    return repo.resolve(commit) is not None and repo.merge_base(commit, tip) == commit


def branches_containing(repo: Repo, commit: str, *, but_not: str) -> list[str]:
    """Those that end at the commit come first."""
    filters = (f"--contains={commit}", f"--no-contains={but_not}")
    listing = repo.text("for-each-ref", *filters, "--format=%(objectname) %(refname:lstrip=2)", "refs/heads")
    rows = [row.split(" ", 1) for row in listing.split("\n") if row]
    return [name for _, name in sorted(rows, key=lambda row: row[0] != commit)]


def landing_of(repo: Repo, commit: str, tip: str) -> str:
    """The merge that brought `commit` onto the first-parent line of `tip`, or itself if it is on it."""
    since = f"{commit}..{tip}"
    descendants = set(repo.text("rev-list", "--ancestry-path", since).split())
    line = [row.split() for row in repo.text("rev-list", "--first-parent", "--parents", since).splitlines()]
    oldest = next((row for row in reversed(line) if row[0] in descendants), None)
    return oldest[0] if oldest and oldest[1] != commit else commit


def arrival_times(commits: Sequence[LoggedCommit]) -> dict[str, datetime]:
    """When each commit came onto a branch, given the branch's whole log."""
    by_id = {commit.id: commit for commit in commits}
    line = list(commits[:1])
    while line and line[-1].parents and line[-1].parents[0] in by_id:
        line.append(by_id[line[-1].parents[0]])
    times: dict[str, datetime] = {}
    for landing in reversed(line):
        brought = [landing.id]
        while brought:
            if (commit := by_id.get(brought.pop())) and commit.id not in times:
                times[commit.id] = landing.committed_at
                brought += commit.parents
    return times


def _time(timestamp: str) -> datetime:
    """A commit's date is its author's claim, and cannot be in the future."""
    now = datetime.now(UTC)
    seconds = int(timestamp) if timestamp.isdecimal() else 0
    return datetime.fromtimestamp(min(seconds, now.timestamp()), UTC)
