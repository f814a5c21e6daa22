"""Keeps secrets out of the log, whoever writes to it and whatever an exception quotes."""

import logging
import re
from collections import deque
from urllib.parse import unquote, urlsplit

from django.conf import settings

from reviewhub.analysis.secrets import MASK, mask

_SECRET_SETTINGS = ("SECRET_KEY", "GITHUB_TOKEN", "GITHUB_APP_KEY", "GITHUB_CLIENT_SECRET", "WEBHOOK_SECRET")
_SHORTEST = 6  # Hiding a password such as "test" would garble the log, and so give it away.
_AFTER_A_TELLTALE = re.compile(
    r"(/-/sign-in/(?!github\b)|\brh_|hooks\.slack[\w-]*\.com/services/|[?&](?:code|state|token)=)[\w/%.-]+"
    r"|(\b(?:Bearer|Basic) )[\w.~+/=-]{12,}|(://[^\s/:@]*:)[^\s/@]+(?=@)"
)
_in_use: deque[str] = deque(maxlen=1_000)


def hide(secret: str) -> None:
    """For a secret that is in no setting."""
    if secret not in _in_use:
        _in_use.append(secret)


class MaskingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in sorted({*_configured(), *tuple(_in_use)}, key=len, reverse=True):
            if len(secret) >= _SHORTEST:
                text = text.replace(secret, MASK)
        return mask(_AFTER_A_TELLTALE.sub(lambda found: found[found.lastindex or 0] + MASK, text))


def _configured() -> list[str]:
    return [
        *(getattr(settings, name) for name in _SECRET_SETTINGS),
        settings.DATABASES["default"].get("PASSWORD") or "",
        unquote(urlsplit(settings.CELERY_BROKER_URL).password or ""),
    ]
