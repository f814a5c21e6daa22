"""Small pieces that many pages draw. Available in every template."""

import calendar
import html
import re
import zlib
from datetime import datetime
from functools import cache, lru_cache

from django import template
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString, mark_safe
from lucide.templatetags.lucide import lucide

from reviewers.models import Person
from reviewhub.analysis.report import Place, Severity
from reviewhub.pulls.models import (
    Ci,
    Comparison,
    Issue,
    Pool,
    PullRequest,
    Repository,
    Stage,
    Topic,
    Turn,
    Urgency,
)
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.pulls.models.revisions import StoredDiff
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
_ESTIMATED = mark_safe('<abbr title="Estimated from the date of a commit">≈</abbr>')
_MONTHS = tuple(calendar.month_name)
_AGE_UNITS = (("y", 365 * 86_400, 2), ("d", 86_400, 1), ("h", 3_600, 1), ("m", 60, 1))


@register.simple_tag
@lru_cache(maxsize=256)
def icon(name: str, size: int = 16) -> SafeString:
    return mark_safe(lucide(name, size=size, aria_hidden="true", **{"class": "icon"}))


@register.simple_tag
@cache
def stage_icon(stage: str) -> SafeString:
    return format_html('<span class="stage-icon stage-{}">{}</span>', stage, icon(_STAGE_ICONS[Stage(stage)]))


@register.simple_tag
def ci_state(pull: PullRequest) -> SafeString:
    return _ci_state(pull.ci)


@cache
def _ci_state(ci: str) -> SafeString:
    tone, name = _CI_LOOKS[Ci(ci)] if ci else ("muted", "circle-dashed")
    return format_html(
        '<span class="{}">{} {}</span>', tone, icon(name, 14), Ci(ci).label if ci else "CI unknown"
    )


@register.simple_tag
@lru_cache(maxsize=1_000)
def severity_badge(severity: str, count: int | None = None) -> SafeString:
    context = {"severity": Severity(severity), "icon_name": _SEVERITY_ICONS[severity], "count": count}
    return render_to_string("parts/severity.html", context)


@register.simple_tag
def findings_of(pull: PullRequest) -> SafeString:
    return _findings(tuple((pull.finding_counts or {}).items()), pull.analysis, pull.is_open)


@lru_cache(maxsize=1_000)
def _findings(counts: tuple[tuple[Severity, int], ...], analysis: str, is_open: bool) -> SafeString:
    context = {
        "counts": counts,
        "total": sum(dict(counts).values()),
        "analysis": analysis,
        "is_open": is_open,
    }
    return render_to_string("queue/findings.html", context)


@register.simple_tag
def size_of(change: PullRequest | StoredDiff | Comparison) -> SafeString:
    added, removed = f"{change.added:,}", f"{change.removed:,}"
    return format_html('<span class="plus">+{}</span> <span class="minus">−{}</span>', added, removed)


@register.simple_tag
def turn_holder(turn: Turn, viewer: Viewer) -> SafeString:
    if turn.person is None:
        return format_html('<span class="holder">{}’ turn</span>', Pool(turn.pool).label)
    if turn.person_id == viewer.pk:
        return mark_safe('<strong class="mine">Your turn</strong>')
    return format_html('<span class="holder"><bdi>{}</bdi>’s turn</span>', turn.person)


@register.simple_tag
def waiting(since: datetime, is_estimate: bool, urgency: Urgency) -> SafeString:
    title = format_html(' title="{}"', urgency.label) if urgency else ""
    words, about = _URGENCY_WORDS[urgency], _ESTIMATED if is_estimate else ""
    return format_html(
        '<small class="urgency-{}"{}>{} {}{}</small>', urgency.value, title, words, about, wait(since)
    )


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
    title = f"{moment.day} {_MONTHS[moment.month]} {moment.year}, {moment.hour:02}:{moment.minute:02} UTC"
    return mark_safe(f'<time datetime="{moment.isoformat()}" title="{title}">{html.escape(text)}</time>')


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
    return [(n, line, place.line <= n <= place.end_line) for n, line in zip(numbers, code, strict=True)]


@register.filter
def anchor(path: str) -> str:
    return f"file-{zlib.crc32(path.encode()):08x}"


@register.simple_tag(takes_context=True)
def repository_in_view(context: template.Context) -> Repository | None:
    """The page's own, or else the only one that the viewer has. Its sections are then always at hand."""
    if isinstance(repository := context.get("repository"), Repository):
        return repository
    visible = Repository.objects.visible_to(context["user"]).only("full_name")[:2]
    return visible[0] if len(visible) == 1 else None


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
