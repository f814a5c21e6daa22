"""Runs a replay, with its progress on standard error and its result on standard output."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from reviewhub.analysis.replay import MergedChange, Tally, merged_changes, replay
from reviewhub.analysis.standards import Standards
from reviewhub.analysis.wording import count
from reviewhub.cli.arguments import one_line
from reviewhub.cli.streams import tell, write
from reviewhub.errors import BadInput
from reviewhub.git.command import GitError
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits
from reviewhub.reports import trial

_SECONDS_BETWEEN_LINES = 3


def last_changes(repo: Repo, branch: str, last: int) -> list[MergedChange]:
    with _explained():
        tip = repo.resolve(branch)
        if changes := merged_changes(repo, tip, last) if tip else []:
            return changes
    raise BadInput(f"{branch} has no change to replay. In a shallow clone, run `git fetch --deepen={last}`.")


def show(
    repo: Repo,
    branch: str,
    changes: Sequence[MergedChange],
    standards: Standards,
    limits: Limits,
    *,
    form: str,
    examples: int,
) -> None:
    tally = Tally(standards, examples=examples)
    tell(f"Replaying {count(len(changes), 'change')} on {branch}.")
    told_at = time.monotonic()
    with _explained():
        for change, report in replay(repo, changes, standards, limits):
            tally.add(change, report)
            if time.monotonic() > told_at + _SECONDS_BETWEEN_LINES:
                tell(f"Replayed {tally.changes:,} of {len(changes):,}.")
                told_at = time.monotonic()
    if form == "json":
        write(json.dumps(trial.as_dict(tally, branch), indent=2) + "\n")
    else:
        write(trial.as_text(tally, branch))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except GitError as error:
        said = one_line(str(error))
        raise BadInput(f"git could not read the history; try `git fsck`. It said: {said}") from None
