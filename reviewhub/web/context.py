"""What every page's frame needs."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import models
from django.http import HttpRequest

from reviewhub.demo.cast import Part

THEME_COOKIE = "reviewhub_theme"


class Theme(models.TextChoices):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


@dataclass(frozen=True)
class Shortcut:
    """The help dialog lists these, and the script binds what the dialog lists."""

    keys: str
    action: str
    description: str


SHORTCUTS = (
    Shortcut("j", "next-row", "Next row"),
    Shortcut("k", "previous-row", "Previous row"),
    Shortcut("o", "open", "Open it"),
    Shortcut("x", "select", "Select it"),
    Shortcut("/", "search", "Search"),
    Shortcut("n", "next-finding", "Next finding"),
    Shortcut("p", "previous-finding", "Previous finding"),
    Shortcut("]", "next-file", "Next file"),
    Shortcut("[", "previous-file", "Previous file"),
    Shortcut("u", "up", "Up to the queue"),
    Shortcut("g i", "inbox", "Go to your inbox"),
    Shortcut("?", "help", "Show these keys"),
)


def site(request: HttpRequest) -> dict[str, Any]:
    theme = request.COOKIES.get(THEME_COOKIE)
    return {
        "theme": theme if theme in Theme.values else Theme.SYSTEM,
        "themes": Theme.choices,
        "shortcuts": SHORTCUTS,
        "demo_parts": Part.choices if settings.DEMO else None,
        # A page that answers a refused form has that form's address, which cannot be opened again.
        "here": request.get_full_path() if request.method == "GET" else request.POST.get("next", "/"),
    }
