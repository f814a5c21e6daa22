"""A webhook's address is its secret. This is the only code that stores or reads one."""

from hashlib import sha256

from reviewhub.accounts import encryption
from reviewhub.pulls.models import SlackWebhook

IS_LOST = "Its address was stored with another secret key."


def store(url: str) -> SlackWebhook:
    """Entered again, an address gets another chance, in every repository that uses it."""
    columns = {"encrypted_url": encryption.encrypt(url), "key_id": encryption.key_id(), "problem": ""}
    return SlackWebhook.objects.update_or_create(
        fingerprint=sha256(url.encode()).hexdigest(), defaults=columns
    )[0]


def url_of(webhook: SlackWebhook) -> str:
    return encryption.decrypt(webhook.encrypted_url)


def is_lost(webhook: SlackWebhook) -> bool:
    return webhook.key_id != encryption.key_id()


def why_dead(webhook: SlackWebhook) -> str:
    return IS_LOST if is_lost(webhook) else webhook.problem
