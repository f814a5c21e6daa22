"""Stores issues as GitHub gives them, for a pass and for a refresh alike."""

import logging
from collections.abc import Sequence
from functools import cache

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from reviewers import identity
from reviewers.models import Person
from reviewhub.clients.github.errors import GitHubError, Rejected
from reviewhub.clients.github.issue_values import RemoteIssue
from reviewhub.clients.github.issues import IssueReader, NoIssue
from reviewhub.clients.github.values import Account
from reviewhub.pipeline import access
from reviewhub.pulls import issues
from reviewhub.pulls.models import IssueLink, Repository

ISSUES_AT_ONCE = 25

logger = logging.getLogger(__name__)


def lacks_permission(error: GitHubError) -> bool:
    """The same token has just read pull requests, so a plain refusal is about issues."""
    return type(error) is Rejected and access.has_credential()


class IssueStore:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._person = cache(_person)

    def read(self, reader: IssueReader, numbers: Sequence[int]) -> None:
        for number, remote in reader.issues(numbers):
            if isinstance(remote, NoIssue):
                issues.note_no_issue(self._repository, number, is_pull=remote is NoIssue.PULL)
            else:
                self.save(remote)

    def save(self, remote: RemoteIssue) -> None:
        """One issue's trouble stops no other. The next sweep tries it again."""
        try:
            author = self._person(remote.author) if remote.author else None
            self._save(remote, author, [self._person(account) for account in remote.assignees])
        except (OperationalError, InterfaceError):
            raise  # the database is in trouble, not the issue
        except Exception:
            logger.exception("%s#%s could not be stored", self._repository, remote.number)
            self._note_asked(remote.number, "It could not be stored. The worker's log has the details.")

    @transaction.atomic
    def _save(self, remote: RemoteIssue, author: Person | None, assignees: list[Person]) -> None:
        stored = self._repository.issues.filter(number=remote.number).select_for_update(no_key=True)
        if any(at > remote.updated_at for at in stored.values_list("updated_at", flat=True)):
            self._note_asked(remote.number)  # a webhook has overtaken this reading
            return
        issues.store_issue(
            self._repository,
            remote.number,
            remote.title,
            remote.body,
            author=author,
            is_open=remote.is_open,
            created_at=remote.created_at,
            updated_at=remote.updated_at,
            closed_at=remote.closed_at,
            closing_reason=remote.closing_reason,
            labels=remote.labels,
            assignees=assignees,
            comment_count=remote.comment_count,
            github_id=remote.id,
        )

    def _note_asked(self, number: int, problem: str = "") -> None:
        """Or the pull requests that name it would have it asked for without end."""
        links = IssueLink.objects.within(self._repository).filter(number=number)
        links.update(checked_at=timezone.now(), problem=problem)


def _person(account: Account) -> Person:
    return identity.for_account(account.id, account.login, is_bot=account.is_bot)
