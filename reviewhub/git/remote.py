"""A repository somewhere else: at a URL, or in another folder."""

import base64
import ipaddress
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from reviewhub.git.command import GitError, GitTimeout, run_git

_REFUSED = r"Authentication failed|could not read Username|Permission denied|Host key|error: 40[13]"
_TOKEN_EXPLANATION = (
    _REFUSED,
    "The token cannot fetch {}. Give it read access to the repository's contents.",
)
_EXPLANATIONS = (
    (r"dubious ownership", "{} belongs to another user. Add it to git's safe.directory setting."),
    (
        _REFUSED,
        "git was not let into {}. Check the address, and that `git ls-remote` works there without a prompt.",
    ),
    (
        r"Could not resolve|(Failed to|Couldn't) connect|Connection re|timed out|unreachable|Empty reply",
        "{} cannot be reached. Check the network, then try again.",
    ),
    (r"error: (429|5\d\d)", "{} is having trouble. Try again later."),
    (r"error: 30\d", "{} has moved. If it was renamed, the next sync will follow it."),
    (r"certificate", "The certificate of {} is not trusted. Name its authority in GIT_SSL_CAINFO."),
    (
        r"does not appear to be a git repository|not a git repository|not found|not valid",
        "{} is not a git repository. Check the address, or give the folder that holds .git.",
    ),
)


class RemoteError(GitError):
    """The message is written for people, and says what to do."""


@dataclass(frozen=True)
class Refs:
    """Commit ids, by branch name or by pull request number."""

    branches: Mapping[str, str]
    pull_heads: Mapping[int, str]
    pull_merges: Mapping[int, str]
    default_branch: str | None


@dataclass(frozen=True)
class Remote:
    location: str
    token: str = field(default="", repr=False)

    def list_refs(self) -> Refs:
        targets, ids = {}, {}
        output = self.run("ls-remote", "--symref", "--", self.location, timeout=60)
        for row in output.decode(errors="replace").split("\n")[:-1]:
            value, _, name = row.partition("\t")
            if value.startswith("ref: "):
                targets[name] = value.removeprefix("ref: ")
            else:
                ids[name] = value
        branches = {
            name.removeprefix("refs/heads/"): ids[name] for name in ids if name.startswith("refs/heads/")
        }
        return Refs(branches, _pulls(ids, "head"), _pulls(ids, "merge"), self._default(branches, targets))

    def run(self, *arguments: str, **options: Any) -> bytes:
        """Run a git command that talks to this remote."""
        try:
            return run_git(*arguments, env=self._environment(), **options)
        except GitTimeout as error:
            raise RemoteError(f"{self.location} took too long to answer. Try again later.") from error
        except GitError as error:
            raise RemoteError(self._explain(str(error))) from error

    def _explain(self, complaint: str) -> str:
        # git repeats the address, and a word in that must not pass for the reason.
        reason = complaint.replace(self.location, "")
        for pattern, explanation in (_TOKEN_EXPLANATION, *_EXPLANATIONS) if self.token else _EXPLANATIONS:
            if re.search(pattern, reason):
                return explanation.format(self.location)
        return f"git cannot read {self.location}: {' '.join(complaint.split())[:300]}"

    def _default(self, branches: Mapping[str, str], targets: Mapping[str, str]) -> str | None:
        head = targets.get("HEAD", "").removeprefix("refs/heads/")
        usual = [
            targets.get("refs/remotes/origin/HEAD", "").removeprefix("refs/remotes/origin/"),
            "main",
            "master",
        ]
        # In a work tree, HEAD is only whatever its owner has checked out.
        is_work_tree = Path(self.location, ".git").exists()
        order = [*usual, head] if is_work_tree else [head, *usual]
        return next((name for name in [*order, *branches] if name in branches), None)

    def _environment(self) -> dict[str, str]:
        # Plain http only where it was asked for, so that no redirect can lead to it.
        web = "http:https" if self.location.startswith("http:") else "https"
        variables = {"GIT_ALLOW_PROTOCOL": f"file:ssh:{web}"}
        if not {"GIT_SSH", "GIT_SSH_COMMAND"} & os.environ.keys():
            variables["GIT_SSH_COMMAND"] = "ssh -o BatchMode=yes -o ConnectTimeout=20"
        settings = {"http.lowSpeedLimit": "1", "http.lowSpeedTime": "120"}
        if self.token:
            # In the environment, the token is in neither the process list nor any file.
            site = urlsplit(self.location)
            credential = base64.b64encode(f"x-access-token:{self.token}".encode()).decode()
            settings[f"http.{site.scheme}://{site.netloc}/.extraHeader"] = (
                f"Authorization: Basic {credential}"
            )
            settings["http.followRedirects"] = "false"
        inherited = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        for index, (key, value) in enumerate(settings.items(), start=inherited):
            variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        return variables | {"GIT_CONFIG_COUNT": str(inherited + len(settings))}


def is_unsafe_http(url: str) -> bool:
    """Plain http is acceptable only when it never leaves this machine."""
    parts = urlsplit(url)
    if parts.scheme != "http" or parts.hostname == "localhost":
        return False
    try:
        return not ipaddress.ip_address(parts.hostname or "").is_loopback
    except ValueError:
        return True


def origin_of(folder: Path) -> str:
    """The URL that a local repository was cloned from, or an empty string."""
    output = run_git("config", "--local", "--get", "remote.origin.url", cwd=folder, accept=(0, 1, 128))
    return output.decode(errors="replace").strip()


def _pulls(ids: Mapping[str, str], kind: str) -> dict[int, str]:
    pattern = re.compile(rf"refs/pull/([1-9][0-9]{{0,8}})/{kind}")
    return {int(match[1]): commit for name, commit in ids.items() if (match := pattern.fullmatch(name))}
