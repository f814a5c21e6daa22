"""Who may do what. Each `why_not` answer is None for yes, or a sentence that a page can show."""

from dataclasses import dataclass
from typing import Self

from django.conf import settings

from reviewers.models import Person, Role
from reviewhub.pulls.models import PullRequest, Repository
from reviewhub.pulls.models.repositories import Viewer

_SIGN_IN = "Sign in first."
_OFF_ROSTER = "Only reviewers and committers on this repository's roster can {}."


@dataclass(frozen=True)
class Policy:
    """One person's rights in one repository."""

    person: Person | None
    role: Role | None

    @classmethod
    def of(cls, viewer: Viewer, repository: Repository) -> Self:
        if not isinstance(viewer, Person):
            return cls(None, None)
        return cls(viewer, repository.roster.role_of(viewer))

    @property
    def is_admin(self) -> bool:
        return bool(self.person and self.person.is_admin)

    def is_author_of(self, pull: PullRequest) -> bool:
        return self.person is not None and self.person.pk == pull.author_id

    def why_not_triage(self) -> str | None:
        """Triage is assigning reviewers and asking for a sync or another analysis."""
        return None if self.is_admin else self._why_no_role("do this")

    def why_not_assign(self, pull: PullRequest) -> str | None:
        return _why_ended(pull) or (None if self.is_admin else self._why_no_role("assign reviewers"))

    def why_not_give_verdict(self, pull: PullRequest) -> str | None:
        own = "You cannot review your own pull request." if self.is_author_of(pull) else None
        return _why_ended(pull) or own or self._why_no_role("review")

    def why_not_comment(self, pull: PullRequest) -> str | None:
        return _why_ended(pull) or self._why_no_role("review")

    def why_not_reply(self, pull: PullRequest) -> str | None:
        return _why_ended(pull) or (None if self.is_author_of(pull) else "Only the author can reply.")

    def why_not_dismiss(self, pull: PullRequest) -> str | None:
        own = "You cannot dismiss findings on your own pull request." if self.is_author_of(pull) else None
        return _why_ended(pull) or own or self._why_no_role("dismiss findings")

    def why_not_manage_roster(self) -> str | None:
        return None if self.is_admin else "Only admins can change the roster."

    def why_not_choose_standards(self) -> str | None:
        return None if self.is_admin else "Only admins can choose the standards."

    def _why_no_role(self, doing: str) -> str | None:
        if self.person is None:
            return _SIGN_IN
        if self.role:
            return None
        hint = " Give yourself a role on the roster page." if self.is_admin else ""
        return _OFF_ROSTER.format(doing) + hint


def why_not_add_repository(viewer: Viewer) -> str | None:
    if settings.DEMO:
        return "The demo holds only sample data. Run `reviewhub serve` without --demo to add a repository."
    is_admin = isinstance(viewer, Person) and viewer.is_admin
    return None if is_admin else "Only admins can add repositories."


def _why_ended(pull: PullRequest) -> str | None:
    return None if pull.is_open else f"{pull} is {pull.state}."
