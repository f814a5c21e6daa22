from reviewers import identity
from reviewers.models import Person
from reviewhub.clients.github.values import Account, Discussion, RemotePull


class People:
    """The person behind each account that has been met."""

    def __init__(self) -> None:
        self._known: dict[Account, Person] = {}

    def meet_everyone(self, remote: RemotePull) -> None:
        """Outside the pull request's transaction, so that its failure cannot undo a person we remember."""
        talk = remote.discussion or Discussion((), ())
        accounts = [
            remote.author,
            remote.committer,
            *remote.assignees,
            *(request.reviewer for request in remote.requests),
            *(review.author for review in talk.reviews),
            *(account for event in talk.events for account in (event.actor, event.person)),
        ]
        for account in accounts:
            if account and account not in self._known:
                self._known[account] = identity.for_account(account.id, account.login, is_bot=account.is_bot)

    def __getitem__(self, account: Account) -> Person:
        return self._known[account]

    def get(self, account: Account | None) -> Person | None:
        return self._known[account] if account else None
