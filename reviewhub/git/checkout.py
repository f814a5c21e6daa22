"""A person's own clone: where it is, and which branch is the default."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from reviewhub.errors import BadInput
from reviewhub.git.command import GitError
from reviewhub.git.remote import Remote
from reviewhub.git.repo import Repo
from reviewhub.git.text import decode_path

_SECONDS_FOR = {"ls-remote": 5, "fetch": 10}
_USUAL_DEFAULTS = ("main", "master")
_HOSTED_NAME = re.compile(r"(?!file:)[^/]+:.*/([^/]+?)(?:\.git)?/?")


class NoRepository(BadInput):
    pass


@dataclass(frozen=True)
class Branch:
    name: str
    remote: str = ""

    @property
    def tracking_ref(self) -> str:
        return f"refs/remotes/{self.remote}/{self.name}"

    def revision(self, repo: Repo) -> str:
        """The remote's copy where there is one, and else the local branch."""
        return f"{self.remote}/{self.name}" if self.remote and repo.resolve(self.tracking_ref) else self.name


def locate(folder: Path) -> tuple[Repo, Path | None]:
    """The repository that holds `folder`, and the top of its work tree unless it is bare."""
    repo = Repo(folder)
    try:
        if repo.text("rev-parse", "--is-inside-work-tree") != "true":
            return repo, None
        top = Path(os.fsdecode(repo.run("rev-parse", "--show-toplevel").removesuffix(b"\n")))
    except GitError as error:
        if "dubious ownership" in str(error):
            raise NoRepository(
                f"{str(folder)!r} belongs to another user. Add it to git's safe.directory."
            ) from None
        raise NoRepository(
            f"{str(folder)!r} is not a git repository. Run this inside one, or give -C DIR."
        ) from None
    return Repo(top), top


def current_branch(repo: Repo) -> str:
    """Empty when HEAD is detached."""
    return _target_of(repo, "HEAD").removeprefix("refs/heads/")


def default_branch(repo: Repo, *, may_ask: bool = True) -> Branch | None:
    """That of `origin`, or else of the first remote. It is asked only if the clone does not remember."""
    remotes = repo.text("remote").split()
    remote = "origin" if "origin" in remotes or not remotes else remotes[0]
    name = _target_of(repo, f"refs/remotes/{remote}/HEAD").removeprefix(f"refs/remotes/{remote}/")
    if not name and remotes and may_ask:
        answer = _talk_to(repo, remote, "ls-remote", "--symref", "--", remote, "HEAD") or ""
        name = head[1] if (head := re.match(r"ref: refs/heads/(\S+)\tHEAD", answer)) else ""
    if name:
        return Branch(name, remote)
    for prefix in (f"refs/remotes/{remote}", "refs/heads"):
        for usual in _USUAL_DEFAULTS:
            if repo.resolve(f"{prefix}/{usual}"):
                return Branch(usual, remote if remotes else "")
    return None


def fetch(repo: Repo, branch: Branch) -> bool:
    """Updates the branch's remote-tracking ref, and no other."""
    options = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--no-write-fetch-head")
    refspec = f"+refs/heads/{branch.name}:{branch.tracking_ref}"
    return (
        _talk_to(repo, branch.remote, "fetch", *options, "--refmap=", "--", branch.remote, refspec)
        is not None
    )


def uncommitted_paths(repo: Repo) -> list[str]:
    # Without the first option, git would refresh the index.
    rows = repo.run("--no-optional-locks", "status", "--porcelain", "-z", "--no-renames").split(b"\0")[:-1]
    return [decode_path(row[3:]) for row in rows]


def may_be_clone_of(repo: Repo, name: str) -> bool:
    """False if its remotes are all hosted under other names. A fork has another owner, but the same name."""
    urls = repo.text("config", "--get-regexp", r"^remote\..*\.url$", accept=(0, 1)).splitlines()
    names = [hosted[1].lower() for url in urls if (hosted := _HOSTED_NAME.fullmatch(url.partition(" ")[2]))]
    return not names or name.lower() in names


def _talk_to(repo: Repo, remote: str, command: str, *arguments: str) -> str | None:
    """None if the remote does not answer soon. git's complaint is dropped, as a URL can hold a password."""
    try:
        url = repo.text("remote", "get-url", "--", remote)
        output = Remote(url).run(command, *arguments, cwd=repo.path, timeout=_SECONDS_FOR[command])
    except GitError:
        return None
    return output.decode(errors="replace")


def _target_of(repo: Repo, reference: str) -> str:
    return repo.text("symbolic-ref", "--quiet", reference, accept=(0, 1))
