"""What an admin would want mended in the default branch's CODEOWNERS."""

from collections.abc import Sequence
from dataclasses import dataclass

from reviewers.codeowners import CodeOwners, SkippedLine
from reviewhub.pulls.models import Repository


@dataclass(frozen=True)
class Check:
    skipped: Sequence[SkippedLine]
    off_roster: Sequence[str]
    teams: Sequence[str]


def check(repository: Repository) -> Check | None:
    """None if there is no such file."""
    branch = repository.base_branches.filter(name=repository.default_branch).exclude(code_owners="").first()
    if branch is None:
        return None
    rules = CodeOwners(branch.code_owners)
    members = repository.roster.members.active().values_list("person__handle", "person__addresses__email")
    known = {name for handle, address in members for name in (f"@{handle.lower()}", address)}
    owners = sorted({owner.lower(): owner for owner in sorted(rules.owners())}.values(), key=str.lower)
    teams = [owner for owner in owners if owner.startswith("@") and "/" in owner]
    known.update(team.lower() for team in teams)
    return Check(rules.skipped, [owner for owner in owners if owner.lower() not in known], teams)
