"""Keeps a person's own GitHub token alive, and drops it once it is dead."""

from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewers.models import Person
from reviewhub.accounts.models import GitHubToken
from reviewhub.accounts.site import Credential
from reviewhub.clients.github import oauth
from reviewhub.clients.github.errors import GitHubError, Unavailable
from reviewhub.clients.github.expiring import ExpiringTransport
from reviewhub.clients.github.oauth import SignInAgain
from reviewhub.clients.github.transport import Transport

REFRESH_MARGIN = timedelta(minutes=10)


def transport_of(person: Person) -> Transport:
    token = GitHubToken.objects.usable().filter(person=person).first()
    if token and _is_due(token):
        token = _refreshed(token)
    if token is None:
        raise SignInAgain(person)
    return ExpiringTransport(settings.GITHUB_URL, token.decrypted().access, partial(_drop, token, person))


def _is_due(token: GitHubToken) -> bool:
    return token.expires_at is not None and token.expires_at - REFRESH_MARGIN < timezone.now()


@transaction.atomic
def _refreshed(stale: GitHubToken) -> GitHubToken | None:
    """A refresh token works once, so whoever waited for the lock uses what the first one got."""
    row = GitHubToken.objects.filter(pk=stale.pk)
    token = row.select_for_update().first()
    if token is None or not _is_due(token):
        return token
    client_id, secret = Credential.SIGN_IN.read()
    try:
        GitHubToken.objects.store(
            token.person, oauth.refresh(settings.GITHUB_URL, client_id, secret, token.decrypted())
        )
    except oauth.DeadRefreshToken:
        token.delete()
    return row.first()


def _drop(rejected: GitHubToken, person: Person) -> GitHubError:
    tokens = GitHubToken.objects.filter(person=person)
    tokens.filter(encrypted_access=rejected.encrypted_access).delete()
    if tokens.exists():
        return Unavailable(f"The GitHub token of {person} was replaced just now. Try again.")
    return SignInAgain(person)
