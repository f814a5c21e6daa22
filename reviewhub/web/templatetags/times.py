"""Moments and waits. Available in every template."""

import calendar
import html
from datetime import datetime

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from reviewhub.pulls.models import Urgency

register = template.Library()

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
def ago(moment: datetime) -> SafeString:
    span = _span_since(moment)
    return _time(moment, f"{span} ago" if span else "just now")


@register.simple_tag
def wait(since: datetime) -> SafeString:
    return _time(since, _span_since(since) or "<1m")


@register.simple_tag
def waiting(since: datetime, is_estimate: bool, urgency: Urgency) -> SafeString:
    title = format_html(' title="{}"', urgency.label) if urgency else ""
    words, about = _URGENCY_WORDS[urgency], _ESTIMATED if is_estimate else ""
    return format_html(
        '<small class="urgency-{}"{}>{} {}{}</small>', urgency.value, title, words, about, wait(since)
    )


def _span_since(moment: datetime) -> str | None:
    seconds = (timezone.now() - moment).total_seconds()
    units = ((unit, length) for unit, length, least in _AGE_UNITS if seconds >= least * length)
    return next((f"{seconds // length:.0f}{unit}" for unit, length in units), None)


def _time(moment: datetime, text: str) -> SafeString:
    title = f"{moment.day} {_MONTHS[moment.month]} {moment.year}, {moment.hour:02}:{moment.minute:02} UTC"
    return mark_safe(f'<time datetime="{moment.isoformat()}" title="{title}">{html.escape(text)}</time>')
