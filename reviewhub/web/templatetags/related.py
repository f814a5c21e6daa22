from collections.abc import Iterable
from typing import NamedTuple

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from reviewhub.analysis.wording import in_words, some
from reviewhub.pulls.models import PullRequest
from reviewhub.pulls.related import Bearing, Related
from reviewhub.web.templatetags.marks import icon

register = template.Library()


class Look(NamedTuple):
    tone: str
    icon: str
    mark: str  # In a row of a list.


_LOOKS = {
    Bearing.BREAKS_BASE: Look("bad", "unlink", "Breaks base"),
    Bearing.SUPERSEDED: Look("warn", "git-merge", "Superseded?"),
    Bearing.BREAKS: Look("warn", "unlink", "Breaks with"),
    Bearing.DUPLICATE: Look("warn", "copy", "Duplicate?"),
    Bearing.SUPERSEDES: Look("muted", "git-merge", "Supersedes?"),
    Bearing.CONFLICT: Look("holder", "git-compare", "Conflicts with"),
}


@register.simple_tag
def bearing(related: Related) -> SafeString:
    look = _LOOKS[related.bearing]
    return format_html(
        '<strong class="{}">{} {}</strong>', look.tone, icon(look.icon, 14), related.bearing.label
    )


@register.simple_tag
def mark(related: Related) -> SafeString:
    look = _LOOKS[related.bearing]
    words = f"{look.mark} {related.other}" if related.bearing == Bearing.BREAKS else look.mark
    return format_html(
        '<span class="tag warn" title="{} {}">{}</span>', related.bearing.label, related.other, words
    )


@register.filter
def listed(pulls: Iterable[PullRequest]) -> str:
    return in_words(some([str(pull) for pull in pulls], 4))
