"""Small pieces that only a pull request's page draws."""

from collections.abc import Container
from datetime import date, timedelta

from django import template
from django.utils.dateparse import parse_date

from reviewhub.analysis.wording import count
from reviewhub.pulls.models import Event, Finding, Origin, PullRequest, Review
from reviewhub.reports.since import progress_of
from reviewhub.web.pull_page.sendings import Sending, Sendings

register = template.Library()
register.filter(progress_of)

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))
_VERDICTS = {
    Review.Verdict.APPROVE.value: "approved",
    Review.Verdict.REQUEST_CHANGES.value: "requested changes",
    Review.Verdict.COMMENT.value: "left a review comment",
}


@register.filter
def length_of(span: timedelta) -> str:
    seconds = int(span.total_seconds())
    fitting = (count(seconds // length, unit) for unit, length in _UNITS if seconds >= length)
    return next(fitting, "under a minute")


@register.filter
def first_response(pull: PullRequest) -> timedelta | None:
    return pull.first_response_at - pull.created_at if pull.first_response_at else None


@register.filter
def is_in(item: object, items: Container[object]) -> bool:
    return item in items


@register.filter
def as_date(text: str) -> date | None:
    return parse_date(text)


@register.filter
def web_address(url: str) -> str:
    """Whoever reports a check chooses its address, so only the web's own schemes make a link."""
    return url if url.lower().startswith(("https://", "http://")) else ""


@register.filter
def verdict_given(review: Review) -> str:
    """What it was at the time, even if it has been dismissed since."""
    return _VERDICTS.get(review.former_verdict or review.verdict, "reviewed")


@register.filter
def sent_in(finding: Finding, sendings: Sendings) -> list[Sending]:
    return sendings.of(finding)


@register.filter
def words_of(event: Event) -> str:
    """A dismissal points at a review too, but that is someone else's."""
    if event.origin == Origin.AUTOMATIC:
        return ""  # its reasons name files, and are no Markdown
    is_given = event.kind != Event.Kind.REVIEW_DISMISSED
    return event.review.body if event.review and is_given else event.text
