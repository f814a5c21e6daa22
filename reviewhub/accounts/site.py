"""Settings that come from the environment, or else from what an admin has entered in the pages."""

import json
from collections.abc import Mapping
from enum import Enum

from django.conf import settings
from django.db.models import QuerySet

from reviewhub import logs
from reviewhub.accounts import encryption
from reviewhub.accounts.models import SiteSettings


class Credential(Enum):
    """Settings that belong together, so that all of them come from one place."""

    GITHUB = ("GITHUB_TOKEN", "GITHUB_APP_ID", "GITHUB_APP_KEY")
    SIGN_IN = ("GITHUB_CLIENT_ID", "GITHUB_CLIENT_SECRET")
    WEBHOOK = ("WEBHOOK_SECRET",)

    @property
    def label(self) -> str:
        return {"GITHUB": "Token or App", "SIGN_IN": "Sign-in with GitHub", "WEBHOOK": "Webhook secret"}[
            self.name
        ]

    @property
    def is_from_environment(self) -> bool:
        return any(getattr(settings, name) for name in self.value)

    def read(self) -> tuple[str, ...]:
        """Its values, in the order of their names. One that is not set is empty."""
        if self.is_from_environment or settings.DEMO:
            return tuple(getattr(settings, name) for name in self.value)
        stored = _stored()
        return tuple(stored.get(name, "") for name in self.value)

    def store(self, values: Mapping[str, str]) -> None:
        """Replaces all of its values. It needs a transaction."""
        row = _locked_row()
        kept = {name: value for name, value in _stored().items() if name not in self.value}
        wanted = kept | {name: values[name] for name in self.value if values.get(name)}
        row.encrypted_credentials = encryption.encrypt(json.dumps(wanted)) if wanted else ""
        row.key_id = encryption.key_id()
        row.save()


def are_credentials_lost() -> bool:
    """Some are stored, but under another key, as after a restore."""
    return SiteSettings.objects.exclude(encrypted_credentials="").exclude(key_id=encryption.key_id()).exists()


def allows_anonymous_reading() -> bool:
    return settings.ANONYMOUS_READING and not closed_by_an_admin().exists()


def closed_by_an_admin() -> QuerySet[SiteSettings]:
    """Not empty if everyone must sign in. For use within another query."""
    return SiteSettings.objects.filter(anonymous_reading=False)


def store_anonymous_reading(is_allowed: bool) -> None:
    """It needs a transaction."""
    row = _locked_row()
    row.anonymous_reading = is_allowed
    row.save()


def _locked_row() -> SiteSettings:
    return SiteSettings.objects.select_for_update().get_or_create(pk=SiteSettings.ONLY)[0]


def _stored() -> dict[str, str]:
    row = SiteSettings.objects.filter(key_id=encryption.key_id()).exclude(encrypted_credentials="").first()
    values: dict[str, str] = json.loads(encryption.decrypt(row.encrypted_credentials)) if row else {}
    for name, value in values.items():
        if not name.endswith("_ID"):
            logs.hide(value)
    return values
