"""Keeps tokens, keys and webhook addresses unreadable to whoever has only the database."""

import base64

from cryptography.fernet import Fernet
from django.conf import settings
from django.utils.crypto import salted_hmac

from reviewhub import logs


def encrypt(text: str) -> str:
    return _cipher().encrypt(text.encode()).decode()


def decrypt(text: str) -> str:
    logs.hide(secret := _cipher().decrypt(text).decode())
    return secret


def key_id() -> str:
    """Stored beside each secret, so that a query can tell which of them today's key opens."""
    return _derived("key id").hex()[:16]


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(_derived("key")))


def _derived(purpose: str) -> bytes:
    # From SECRET_KEY and the host: a token must never go to another GitHub than the one that gave it.
    return salted_hmac(f"reviewhub.accounts {purpose}", settings.GITHUB_URL, algorithm="sha256").digest()
