import hashlib
import secrets
from datetime import timedelta

from django.db import models
from django.db.models import F
from django.utils import timezone

from reviewers.models import Person
from reviewhub.accounts import encryption
from reviewhub.clients.github.user_tokens import UserTokens


def _digest(secret: str) -> str:
    # The secrets are long and random, so a fast hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class ApiTokenManager(models.Manager["ApiToken"]):
    def issue(self, person: Person, name: str = "", *, uploads_to_id: int | None = None) -> str:
        """The new token. Only its hash is kept."""
        secret = f"rh_{secrets.token_urlsafe(32)}"
        self.create(person=person, name=name, digest=_digest(secret), uploads_to_id=uploads_to_id)
        return secret

    def revocable_by(self, person: Person) -> models.QuerySet["ApiToken"]:
        return self.all() if person.is_admin else self.filter(person=person)

    def owner_of(self, secret: str) -> Person | None:
        """Whom the token acts as. One for uploads acts as nobody."""
        token = self.use(secret)
        return token.person if token and token.uploads_to_id is None else None

    def use(self, secret: str) -> "ApiToken | None":
        token = self.filter(digest=_digest(secret)).select_related("person").first()
        if token is None:
            return None
        now = timezone.now()
        # Or else every read would be a write.
        if token.last_used_at is None or now - token.last_used_at > timedelta(minutes=1):
            self.filter(pk=token.pk).update(last_used_at=now)
        return token


class ApiToken(models.Model):
    LONGEST_NAME = 100
    is_credential = True

    person = models.ForeignKey(Person, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=LONGEST_NAME, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True, blank=True)
    uploads_to = models.ForeignKey(
        "pulls.Repository",
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        help_text="It may upload tools' results there, and do nothing else.",
    )

    objects = ApiTokenManager()

    def __str__(self) -> str:
        return f"the token “{self.name}” of {self.person}" if self.name else f"a token of {self.person}"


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
    is_credential = True

    person = models.ForeignKey(Person, models.CASCADE, null=True, blank=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    objects = SignInLinkManager()

    def __str__(self) -> str:
        return f"A sign-in link for {self.person or 'the first admin'}"


class GitHubTokenQuerySet(models.QuerySet["GitHubToken"]):
    def usable(self) -> "GitHubTokenQuerySet":
        readable = self.filter(key_id=encryption.key_id(), github_id=F("person__github_id"))
        return readable.exclude(ends_at__lt=timezone.now())

    def store(self, person: Person, tokens: UserTokens) -> None:
        assert person.github_id is not None
        self.update_or_create(
            person=person,
            defaults={
                "github_id": person.github_id,
                "key_id": encryption.key_id(),
                "encrypted_access": encryption.encrypt(tokens.access),
                "encrypted_refresh": encryption.encrypt(tokens.refresh),
                "expires_at": tokens.expires_at,
                "ends_at": tokens.ends_at,
            },
        )


class GitHubToken(models.Model):
    """A person's own credential, which alone may submit their reviews."""

    is_credential = True

    person = models.OneToOneField(Person, models.CASCADE, related_name="github_token")
    github_id = models.BigIntegerField(help_text="The account that it acts as.")
    key_id = models.CharField(max_length=16, help_text="Tells which key encrypted it.")
    encrypted_access = models.TextField()
    encrypted_refresh = models.TextField()
    expires_at = models.DateTimeField(null=True, blank=True, help_text="When it must be refreshed.")
    ends_at = models.DateTimeField(null=True, blank=True, help_text="When it can no longer be refreshed.")

    objects = GitHubTokenQuerySet.as_manager()

    def __str__(self) -> str:
        return f"The GitHub token of {self.person}"

    def decrypted(self) -> UserTokens:
        access, refresh = map(encryption.decrypt, (self.encrypted_access, self.encrypted_refresh))
        return UserTokens(access, refresh, self.expires_at, self.ends_at)


class SiteSettings(models.Model):
    """What admins have set in the pages. There is one row at most."""

    ONLY = 1

    id = models.PositiveSmallIntegerField(primary_key=True, default=ONLY)
    anonymous_reading = models.BooleanField(default=True)
    encrypted_credentials = models.TextField(blank=True, help_text="JSON, by the name of each setting.")
    key_id = models.CharField(max_length=16, blank=True, help_text="Tells which key encrypted them.")

    class Meta:
        verbose_name_plural = "site settings"
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_row_of_site_settings")]

    def __str__(self) -> str:
        return "The site's settings"
