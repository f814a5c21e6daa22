"""Real git repositories for tests."""

import os
import subprocess
from pathlib import Path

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
