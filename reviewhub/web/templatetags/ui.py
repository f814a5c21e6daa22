"""Small pieces that many pages draw. Available in every template."""

import re
import zlib
from datetime import datetime
from functools import lru_cache
from typing import Any

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString, mark_safe
from lucide.templatetags.lucide import lucide

from reviewers.models import Person
from reviewhub.analysis.report import Place, Severity
from reviewhub.pulls.models import Ci, Issue, PullRequest, Repository, Stage, Topic, Urgency
from reviewhub.pulls.search_terms import term
from reviewhub.web import markdown
from reviewhub.web.forms import HANDLE
from reviewhub.web.highlighting import highlight

register = template.Library()

AVATAR_HUES = 8
_SEVERITY_ICONS = {"P0": "octagon-x", "P1": "triangle-alert", "P2": "diamond", "P3": "info"}
_STAGE_ICONS = {
    Stage.NEEDS_REVIEWER: "git-pull-request",
    Stage.IN_REVIEW: "eye",
    Stage.RE_REVIEW: "refresh-cw",
    Stage.WAITING_ON_AUTHOR: "pencil",
    Stage.READY_FOR_COMMITTER: "circle-arrow-right",
    Stage.APPROVED: "circle-check",
    Stage.ON_HOLD: "circle-pause",
    Stage.DRAFT: "git-pull-request-draft",
    Stage.UNKNOWN: "circle-dashed",
    Stage.MERGED: "git-merge",
    Stage.CLOSED: "git-pull-request-closed",
}
_CI_LOOKS = {
    Ci.PASSED: ("good", "check"),
    Ci.FAILED: ("bad", "x"),
    Ci.FAILED_ON_BASE: ("warn", "x"),
    Ci.NEEDS_PERMISSION: ("muted", "lock"),
    Ci.RUNNING: ("muted", "loader"),
    Ci.NOT_RUN: ("muted", "circle-slash"),
}
_URGENCY_WORDS = {
    Urgency.ON_TIME: "waiting",
    Urgency.DUE: "due,",
    Urgency.OVERDUE: "overdue,",
    Urgency.STALE: "going stale,",
    Urgency.CLOSING: "long stale,",
}
_AGE_UNITS = (("y", 365 * 86_400, 2), ("d", 86_400, 1), ("h", 3_600, 1), ("m", 60, 1))


@register.simple_tag
@lru_cache(maxsize=256)
def icon(name: str, size: int = 16) -> SafeString:
    return mark_safe(lucide(name, size=size, aria_hidden="true", **{"class": "icon"}))


@register.simple_tag
def stage_icon(stage: str) -> SafeString:
    return format_html('<span class="stage-icon stage-{}">{}</span>', stage, icon(_STAGE_ICONS[Stage(stage)]))


@register.simple_tag
def ci_state(pull: PullRequest) -> SafeString:
    tone, name = _CI_LOOKS[Ci(pull.ci)] if pull.ci else ("muted", "circle-dashed")
    words = pull.get_ci_display() or "CI unknown"
    return format_html('<span class="{}">{} {}</span>', tone, icon(name, 14), words)


@register.filter
def urgency_word(urgency: Urgency) -> str:
    return _URGENCY_WORDS[urgency]


@register.inclusion_tag("parts/severity.html")
def severity_badge(severity: str, count: int | None = None) -> dict[str, Any]:
    return {"severity": Severity(severity), "icon_name": _SEVERITY_ICONS[severity], "count": count}


@register.simple_tag
def avatar(person: Person | None) -> SafeString:
    name = str(person) if person else "?"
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
    url = reverse("author", args=[person.handle])
    return format_html('<a class="author" href="{}"><bdi>{}</bdi></a>', url, person)


@register.simple_tag
def ago(moment: datetime) -> SafeString:
    span = _span_since(moment)
    return _time(moment, f"{span} ago" if span else "just now")


@register.simple_tag
def wait(since: datetime) -> SafeString:
    return _time(since, _span_since(since) or "<1m")


def _span_since(moment: datetime) -> str | None:
    seconds = (timezone.now() - moment).total_seconds()
    units = ((unit, length) for unit, length, least in _AGE_UNITS if seconds >= least * length)
    return next((f"{seconds // length:.0f}{unit}" for unit, length in units), None)


def _time(moment: datetime, text: str) -> SafeString:
    title = f"{moment.day} {moment:%B %Y, %H:%M} UTC"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), title, text)


@register.filter
def lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


@register.filter
def as_markdown(text: str) -> SafeString:
    return markdown.render(text)


@register.filter
def code_spans(text: str) -> SafeString:
    """Plain text, but for `backticks`."""
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


@register.filter
def excerpt_rows(place: Place) -> list[tuple[int, SafeString, bool]]:
    code = highlight([text for _, text in place.excerpt], place.path)
    numbers = [number for number, _ in place.excerpt]
    return [(n, html, place.line <= n <= place.end_line) for n, html in zip(numbers, code, strict=True)]


@register.filter
def anchor(path: str) -> str:
    return f"file-{zlib.crc32(path.encode()):08x}"


@register.simple_tag
def pull_url(name: str, pull: PullRequest, *arguments: int) -> str:
    return reverse(name, args=[pull.repository.full_name, pull.number, *arguments])


@register.simple_tag
def action_url(name: str, topic: Topic) -> str:
    """For the forms that pull requests and issues share."""
    route = f"issue:{name}" if isinstance(topic, Issue) else name
    return reverse(route, args=[topic.repository.full_name, topic.number])


@register.simple_tag
def search_url(repository: Repository, name: str, value: object, route: str = "queue") -> str:
    return f"{reverse(route, args=[repository.full_name])}?{urlencode({'q': term(name, value)})}"
