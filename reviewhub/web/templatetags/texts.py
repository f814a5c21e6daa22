"""Words and code as HTML. Available in every template."""

import re

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from reviewhub.analysis.report import Place
from reviewhub.web import markdown
from reviewhub.web.highlighting import highlight

register = template.Library()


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
