"""Lets a template ask `Sendings` about one finding."""

from django import template

from reviewhub.pulls.models import Finding
from reviewhub.web.pull_page.sendings import Sending, Sendings

register = template.Library()


@register.filter
def sent_in(finding: Finding, sendings: Sendings) -> list[Sending]:
    return sendings.of(finding)
