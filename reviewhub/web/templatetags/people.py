"""How a person is shown. Available in every template."""

import re
import zlib
from functools import lru_cache

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from reviewers.models import Person
from reviewhub.pulls.models import Pool, Turn
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.web.forms import HANDLE

register = template.Library()

AVATAR_HUES = 8


@register.simple_tag
def turn_holder(turn: Turn, viewer: Viewer) -> SafeString:
    if turn.person is None:
        return format_html('<span class="holder">{}’ turn</span>', Pool(turn.pool).label)
    if turn.person_id == viewer.pk:
        return mark_safe('<strong class="mine">Your turn</strong>')
    return format_html('<span class="holder"><bdi>{}</bdi>’s turn</span>', turn.person)


@register.simple_tag
def avatar(person: Person | None) -> SafeString:
    return _avatar(str(person) if person else "?")


@lru_cache(maxsize=2_000)
def _avatar(name: str) -> SafeString:
    words = re.findall(r"[^\W_]+", name) or ["?"]
    initials = words[0][0] + words[1][0] if len(words) > 1 else words[0][:2]
    initials = initials if initials.isascii() else initials[0]
    hue = zlib.crc32(name.encode()) % AVATAR_HUES
    # Drawn by the stylesheet, so that the initials are neither read aloud nor copied with the name.
    return format_html(
        '<span class="avatar hue-{}" data-initials="{}" aria-hidden="true"></span>', hue, initials
    )


@register.filter
def who(person: Person | None) -> str:
    return str(person) if person else "a deleted account"


@register.filter
def author_link(person: Person | None) -> SafeString:
    """Their name, which leads to their to-do list if they have a handle."""
    if person is None or not re.fullmatch(HANDLE, person.handle):
        return format_html("<bdi>{}</bdi>", who(person))
    return _author_link(person.handle)


@lru_cache(maxsize=2_000)
def _author_link(handle: str) -> SafeString:
    return format_html(
        '<a class="author" href="{}"><bdi>{}</bdi></a>', reverse("author", args=[handle]), handle
    )
