"""Where links and forms lead. Available in every template."""

import zlib

from django import template
from django.urls import reverse
from django.utils.http import urlencode

from reviewhub.pulls.models import Issue, PullRequest, Repository, Topic
from reviewhub.pulls.search_terms import term

register = template.Library()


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
