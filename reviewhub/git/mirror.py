"""A bare copy of a remote. It is a cache: losing it loses nothing."""

import os
import re
import shutil
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import FileLock

from reviewhub.git.command import GitError, GitTimeout, run_git
from reviewhub.git.remote import Remote, RemoteError
from reviewhub.git.repo import Repo

FETCH_SECONDS = 60 * 60

_ALL_BRANCHES = "+refs/heads/*:refs/heads/*"
_MISSING_REF = "couldn't find remote ref"
_REFUSED_COMMIT = re.compile(r"not our ref|unadvertised object|not all necessary objects")
_ODD_BUT_WHOLE = re.compile(r"(?:error|warning) in (?:blob|commit|tag|tree) ")  # The source has it too.
_QUICK_CHECK_SECONDS = 2
_PAUSE_FACTOR = 10


class Mirror:
    def __init__(self, path: Path, remote: Remote) -> None:
        self.repo = Repo(path, is_whole=True)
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

    def prune(self, is_obsolete: Callable[[str], bool]) -> None:
        """Lets go of pull requests and kept heads. It asks about each by its number or its commit."""
        with self._lock:
            refs = self.repo.text("for-each-ref", "--format=%(refname)", "refs/pull", "refs/kept").split()
            if obsolete := [ref for ref in refs if is_obsolete(ref.split("/")[2])]:
                orders = "".join(f"delete {ref}\n" for ref in obsolete)
                self.repo.run("update-ref", "--stdin", stdin=orders.encode())
                self.repo.run("gc", "--quiet", timeout=FETCH_SECONDS)

    def discard_if_damaged(self) -> bool:
        """Reading every object is slow, so a large mirror that has just passed is not read again at once."""
        pause = self.repo.path / "sound-until"
        with self._lock:
            if pause.exists() and time.time() < pause.stat().st_mtime:
                return False
            began = time.time()
            if self._is_intact() and self._is_sound():
                if (took := time.time() - began) > _QUICK_CHECK_SECONDS:
                    pause.touch()
                    os.utime(pause, (began, began + _PAUSE_FACTOR * took))
                return False
            shutil.rmtree(self.repo.path, ignore_errors=True)
            self._start_afresh()
            return True

    def _is_sound(self) -> bool:
        # git names a lost object on standard output, where a complaint about an odd one would hide it.
        return self._passes_fsck("--connectivity-only") and self._passes_fsck("--full")

    def _passes_fsck(self, extent: str) -> bool:
        try:
            self.repo.run("fsck", extent, "--no-dangling", "--no-progress", timeout=FETCH_SECONDS)
        except GitTimeout:
            return True  # It is only large.
        except GitError as error:
            complaints = [line for line in str(error).splitlines() if not line.startswith("notice:")]
            return bool(complaints) and all(map(_ODD_BUT_WHOLE.match, complaints))
        return True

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
