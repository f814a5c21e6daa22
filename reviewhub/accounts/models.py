import hashlib
import secrets
from datetime import timedelta

from django.db import models
from django.utils import timezone

from reviewers.models import Person


def _digest(secret: str) -> str:
    # The secrets are long and random, so a fast hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class ApiTokenManager(models.Manager["ApiToken"]):
    def issue(self, person: Person) -> str:
        """The new token. Only its hash is kept."""
        secret = f"rh_{secrets.token_urlsafe(32)}"
        self.create(person=person, digest=_digest(secret))
        return secret

    def owner_of(self, secret: str) -> Person | None:
        return Person.objects.filter(api_tokens__digest=_digest(secret)).first()


class ApiToken(models.Model):
    person = models.ForeignKey(Person, models.CASCADE, related_name="api_tokens")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ApiTokenManager()

    def __str__(self) -> str:
        return f"A token of {self.person}"


class SignInLinkManager(models.Manager["SignInLink"]):
    def issue(self, person: Person | None) -> str:
        """The new link's secret. A link for nobody makes whoever opens it the first admin."""
        self.filter(expires_at__lt=timezone.now()).delete()
        secret = secrets.token_urlsafe(24)
        self.create(person=person, digest=_digest(secret), expires_at=timezone.now() + SignInLink.LIFETIME)
        return secret

    def redeem(self, secret: str) -> "SignInLink | None":
        """Use the link up. Of two people who open it at once, one gets it."""
        links = self.filter(digest=_digest(secret), expires_at__gt=timezone.now())
        link = links.select_related("person").first()
        return link if link and links.delete()[0] else None


class SignInLink(models.Model):
    LIFETIME = timedelta(hours=24)

    person = models.ForeignKey(Person, models.CASCADE, null=True, blank=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    objects = SignInLinkManager()

    def __str__(self) -> str:
        return f"A sign-in link for {self.person or 'the first admin'}"


class GitHubTokenQuerySet(models.QuerySet["GitHubToken"]):
    def usable(self) -> "GitHubTokenQuerySet":
        return self.exclude(ends_at__lt=timezone.now())


class GitHubToken(models.Model):
    """A person's own credential, which alone may submit their reviews."""

    person = models.OneToOneField(Person, models.CASCADE, related_name="github_token")
    ends_at = models.DateTimeField(null=True, blank=True, help_text="When it can no longer be refreshed.")

    objects = GitHubTokenQuerySet.as_manager()

    def __str__(self) -> str:
        return f"The GitHub token of {self.person}"
