"""Runs git, with nothing in a repository or a stray variable able to steer it."""

import os
import re
import subprocess
from collections.abc import Collection, Mapping
from pathlib import Path

from reviewhub.errors import BadInput

# Inherited from a hook or a shell, these would point git at another repository or reshape diffs.
_STRAY_VARIABLES = frozenset(
    {
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_COMMON_DIR",
        "GIT_DIFF_OPTS",
        "GIT_DIR",
        "GIT_EXTERNAL_DIFF",
        "GIT_INDEX_FILE",
        "GIT_NAMESPACE",
        "GIT_OBJECT_DIRECTORY",
        "GIT_WORK_TREE",
    }
)
_FIXED_VARIABLES = {
    "GIT_ALLOW_PROTOCOL": "file:http:https:ssh",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_FIXED_OPTIONS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false")
# A search that cannot read an object says so, and then ends as if it had found nothing there.
_PASSED_OVER_DAMAGE = re.compile(
    rb"^error: .*(?:unable to (?:read|unpack)|Could not read|corrupt)", re.MULTILINE
)


class GitError(Exception):
    """git failed. The message is what it printed."""


class GitTimeout(GitError):
    pass


def run_git(
    *arguments: str,
    cwd: Path | None = None,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    timeout: float = 120,
    accept: Collection[int] = (0,),
    needs_every_object: bool = False,
) -> bytes:
    """git's standard output. Raises `GitError` unless its exit status is in `accept`."""
    place = ("-C", str(cwd)) if cwd else ()
    try:
        result = subprocess.run(
            ["git", *place, *_FIXED_OPTIONS, *arguments],
            input=stdin,
            env=_environment() | dict(env or {}),
            capture_output=True,
            timeout=timeout,
            check=False,
        )
    except FileNotFoundError:
        raise BadInput("git is not installed. Install it and try again.") from None
    except subprocess.TimeoutExpired:
        raise GitTimeout(f"git took more than {timeout:.0f} seconds.") from None
    if result.returncode not in accept or (needs_every_object and _PASSED_OVER_DAMAGE.search(result.stderr)):
        said = result.stderr.decode(errors="replace").strip()
        raise GitError(said or f"git ended with status {result.returncode}.")  # As when it is killed.
    return result.stdout


def first_bytes(count: int, *arguments: str, cwd: Path) -> bytes:
    """The start of git's output. git ends when it finds that nobody reads the rest."""
    command = ["git", "-C", str(cwd), *_FIXED_OPTIONS, *arguments]
    with subprocess.Popen(
        command, env=_environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as git:
        return git.stdout.read(count) if git.stdout else b""


def installed_version() -> str:
    """As in "2.39.5". Empty if git cannot be run."""
    try:
        found = re.search(r"\d+(?:\.\d+)+", run_git("version").decode(errors="replace"))
    except (BadInput, GitError, OSError):
        return ""
    return found[0] if found else ""


def _environment() -> dict[str, str]:
    return {
        name: value for name, value in os.environ.items() if name not in _STRAY_VARIABLES
    } | _FIXED_VARIABLES
