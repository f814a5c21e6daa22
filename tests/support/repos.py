"""Real git repositories for tests."""

import os
import subprocess
from pathlib import Path

from reviewhub.git.repo import Repo

AUTHOR = "author <author@users.noreply.github.com>"


def noreply(handle):
    return f"{handle} <{handle}@users.noreply.github.com>"


class GitRepo:
    """A work tree on the branch `main`."""

    def __init__(self, path: Path):
        self.path = path
        path.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *arguments, env=None):
        identity = {
            "GIT_AUTHOR_NAME": "test",
            "GIT_AUTHOR_EMAIL": "test@example.com",
            "GIT_COMMITTER_NAME": "test",
            "GIT_COMMITTER_EMAIL": "test@example.com",
            "GIT_CONFIG_GLOBAL": os.devnull,
        }
        return subprocess.run(
            ["git", "-C", str(self.path), "-c", "maintenance.auto=false", *arguments],
            env=os.environ | identity | (env or {}),
            capture_output=True,
            check=True,
            text=True,
        ).stdout.strip()

    def commit(self, files, message="Change something", *, author=AUTHOR, at=None):
        """Commit `{path: text, bytes, or None to delete}` on the current branch; return the id."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.encode() if isinstance(content, str) else content)
        dates = {"GIT_AUTHOR_DATE": at.isoformat(), "GIT_COMMITTER_DATE": at.isoformat()} if at else {}
        self.git("add", "--all", "--force")
        self.git("commit", "--quiet", "--allow-empty", "--author", author, "--message", message, env=dates)
        return self.git("rev-parse", "HEAD")

    def push_pull(self, number, files, message="Change something", *, onto="main", **details):
        """Commit on top of `onto` and point `refs/pull/NUMBER/head` there; return the id."""
        self.git("checkout", "--quiet", "--detach", onto)
        head = self.commit(files, message, **details)
        self.git("update-ref", f"refs/pull/{number}/head", head)
        self.git("checkout", "--quiet", "main")
        return head


DAMAGES = ("garbled objects", "lost objects", "one lost blob", "cut pack", "garbled refs", "garbled config")


def damage(folder, how):
    """Harms a bare repository as a full disk or a power cut might."""
    repo = Repo(folder)
    if how == "cut pack":
        repo.run("repack", "-adq")
    blob = repo.text("rev-parse", "main:widgets/cli.py")
    patterns = {
        "one lost blob": f"objects/{blob[:2]}/{blob[2:]}",
        "cut pack": "objects/pack/*.pack",
        "garbled refs": "refs/*/**/*",
        "garbled config": "config",
    }
    files = [path for path in folder.glob(patterns.get(how, "objects/*/*")) if path.is_file()]
    assert files
    for path in files:
        content = path.read_bytes()
        path.unlink()
        if "lost" not in how:
            path.write_bytes(content[: len(content) // 2] if how == "cut pack" else b"\0garbage")
