"""Small pieces that the pages of issues draw."""

from django import template
from django.contrib.messages.storage.base import Message
from django.utils.html import format_html
from django.utils.safestring import SafeString

from reviewhub.pulls.issue_standing import Status
from reviewhub.pulls.models import Issue
from reviewhub.web.listing import TAGS_IN_A_ROW
from reviewhub.web.templatetags.marks import icon
from reviewhub.web.undo import Undo

register = template.Library()

_STATUS_ICONS = {
    Status.NEEDS_TRIAGE: "circle-dot-dashed",
    Status.ESCALATED: "message-circle-question-mark",
    Status.FIX_MERGED: "git-merge",
    Status.HAS_FIX: "git-pull-request",
    Status.ASSIGNED: "user-check",
    Status.TRIAGED: "circle-dot",
    Status.CLOSED: "circle-check",
}


@register.simple_tag
def status_icon(status: Status, size: int = 16) -> SafeString:
    return format_html(
        '<span class="stage-icon status-{}">{}</span>', status, icon(_STATUS_ICONS[status], size)
    )


@register.simple_tag
def tags_of(issue: Issue) -> tuple[list[str], list[str]]:
    """Those that fit in its row, and the rest."""
    names = [label.name for label in issue.labels.all()]
    return names[:TAGS_IN_A_ROW], names[TAGS_IN_A_ROW:]


@register.filter
def undo(message: Message) -> Undo | None:
    return Undo.offered_by(message)
