"""Icons, and the badges that show a state. Available in every template."""

from functools import cache, lru_cache

from django import template
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from lucide.templatetags.lucide import lucide

from reviewhub.analysis.report import Severity
from reviewhub.pulls.models import Ci, Comparison, PullRequest, Stage
from reviewhub.pulls.models.revisions import StoredDiff

register = template.Library()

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
