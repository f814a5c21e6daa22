"""A bare copy of a remote. It is a cache: losing it loses nothing."""

import re
from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock

from reviewhub.git.command import run_git
from reviewhub.git.remote import Remote, RemoteError
from reviewhub.git.repo import Repo

FETCH_SECONDS = 60 * 60

_ALL_BRANCHES = "+refs/heads/*:refs/heads/*"
_MISSING_REF = re.compile(r"couldn't find remote ref (\S+)")
_REFUSED_COMMIT = re.compile(r"not our ref|unadvertised object|not all necessary objects")


class Mirror:
    def __init__(self, path: Path, remote: Remote) -> None:
        self.repo = Repo(path)
        self._remote = remote
        path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(path.with_suffix(".lock"))
        if not (path / "HEAD").exists():
            with self._lock:
                run_git("init", "--quiet", "--bare", "--template=", str(path))

    def fetch(self, pulls: Iterable[int] = (), *, merges: Iterable[int] = (), unless_has: str = "") -> None:
        """Bring every branch, and these pull requests' refs. A ref that is gone is passed over.

        Branches come every time, so that a head is never newer here than the base that it merged in.
        """
        refs = {f"refs/pull/{number}/head" for number in pulls} | {f"refs/pull/{n}/merge" for n in merges}
        with self._lock:
            if unless_has and self.has(unless_has):
                return  # another worker fetched it while we waited
            while missing := self._try_fetch(refs):
                refs.remove(missing)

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

    def _try_fetch(self, refs: set[str]) -> str | None:
        """One missing ref fails the whole fetch. Returns its name."""
        try:
            self._fetch([_ALL_BRANCHES, *(f"+{ref}:{ref}" for ref in sorted(refs))])
        except RemoteError as error:
            missing = _MISSING_REF.search(str(error.__cause__))
            if not missing or missing[1] not in refs:
                raise
            return missing[1]
        return None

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


def _kept(commit: str) -> str:
    return f"refs/kept/{commit}"
