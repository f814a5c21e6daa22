"""A bare copy of a remote. It is a cache: losing it loses nothing."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock

from reviewhub.git.command import run_git
from reviewhub.git.remote import Remote, RemoteError
from reviewhub.git.repo import Repo

FETCH_SECONDS = 60 * 60

_ALL_BRANCHES = "+refs/heads/*:refs/heads/*"
_MISSING_REF = "couldn't find remote ref"
_REFUSED_COMMIT = re.compile(r"not our ref|unadvertised object|not all necessary objects")


class Mirror:
    def __init__(self, path: Path, remote: Remote) -> None:
        self.repo = Repo(path)
        self._remote = remote
        path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(path.with_suffix(".lock"))
        if not self._is_intact():
            with self._lock:
                self._start_afresh()

    def fetch(self, pulls: Iterable[int] = (), *, merges: Iterable[int] = (), unless_has: str = "") -> None:
        """Bring every branch, and these pull requests' refs. A ref that is gone is passed over.

        Branches come every time, so that a head is never newer here than the base that it merged in.
        """
        pulls, merges = set(pulls), set(merges)
        with self._lock:
            if unless_has and self.has(unless_has):
                return  # another worker fetched it while we waited
            try:
                self._fetch(_refspecs(pulls, merges))
            except RemoteError as error:
                if _MISSING_REF not in str(error.__cause__):
                    raise
                # One missing ref fails the whole fetch, and git names only the first.
                present = self._remote.list_refs()
                self._fetch(_refspecs(pulls & set(present.pull_heads), merges & set(present.pull_merges)))

    def fetch_commit(self, commit: str) -> bool:
        """Ask for a commit that no ref leads to any more. False if the remote will not give it."""
        if self.has(commit):
            return True
        try:
            with self._lock:
                self._fetch([f"{commit}:{_kept(commit)}"])
        except RemoteError as error:
            if not _REFUSED_COMMIT.search(str(error.__cause__)):
                raise
        return self.has(commit)

    def has(self, commit: str) -> bool:
        return self.repo.resolve(commit) is not None

    def tip_of(self, branch: str) -> str | None:
        return self.repo.resolve(f"refs/heads/{branch}")

    def keep(self, commit: str) -> None:
        """Hold on to a head, which a force-push would leave to the garbage collector."""
        self.repo.run("update-ref", _kept(commit), commit)

    def _is_intact(self) -> bool:
        """Without any of these, git would look upwards and take an enclosing repository for this one."""
        return all((self.repo.path / part).exists() for part in ("HEAD", "objects", "refs"))

    def _start_afresh(self) -> None:
        if not self._is_intact():  # another worker may have done it while we waited
            shutil.rmtree(self.repo.path, ignore_errors=True)
            run_git("init", "--quiet", "--bare", "--template=", str(self.repo.path))

    def _fetch(self, refspecs: list[str]) -> None:
        # We hold the mirror's lock, so any of git's own was left by a process that was killed.
        for stale in (*self.repo.path.glob("*.lock"), *self.repo.path.glob("refs/[hp]*/**/*.lock")):
            stale.unlink(missing_ok=True)
        self._remote.run(
            *("-c", "gc.autoDetach=false", "fetch", "--quiet", "--prune", "--no-tags", "--update-shallow"),
            *("--no-recurse-submodules", "--stdin", "--", self._remote.location),
            cwd=self.repo.path,
            stdin="\n".join(refspecs).encode(),
            timeout=FETCH_SECONDS,
        )


def _refspecs(pulls: set[int], merges: set[int]) -> list[str]:
    refs = [f"refs/pull/{number}/head" for number in pulls] + [
        f"refs/pull/{number}/merge" for number in merges
    ]
    return [_ALL_BRANCHES, *(f"+{ref}:{ref}" for ref in sorted(refs))]


def _kept(commit: str) -> str:
    return f"refs/kept/{commit}"
