"""Addresses to print."""

from django.conf import settings
from django.urls import reverse

from reviewers.models import Person
from reviewhub.accounts.models import SignInLink


def remember_site(url: str) -> None:
    """So that a link made by a later command leads to the port that is being served."""
    (settings.DATA_DIR / "site").write_text(url)


def site_url() -> str:
    remembered = settings.DATA_DIR / "site"
    return settings.PUBLIC_URL or (remembered.read_text() if remembered.exists() else "http://127.0.0.1:8000")


def sign_in_link(person: Person | None) -> str:
    return site_url() + reverse("use-link", args=[SignInLink.objects.issue(person)])
