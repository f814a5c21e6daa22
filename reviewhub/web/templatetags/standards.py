from collections.abc import Iterable
from typing import Any

from django import template
from django.urls import reverse
from django.utils.http import urlencode

from reviewhub.analysis.secrets import mask
from reviewhub.pulls import analyses, standards
from reviewhub.pulls.models import PullRequest, Repository

register = template.Library()
register.filter("masked", mask)


@register.inclusion_tag("rules/problems.html")
def standards_problems(repository: Repository) -> dict[str, Any]:
    return {"problems": standards.problems(repository)}


@register.simple_tag
def rules_url(pull: PullRequest) -> str:
    """The page on the standards of its base branch."""
    url = reverse("repository-rules", args=[pull.repository.full_name])
    is_usual = pull.base_branch == pull.repository.default_branch
    return url if is_usual else f"{url}?{urlencode({'branch': pull.base_branch})}"


@register.filter
def in_order(words: Iterable[str]) -> list[str]:
    return sorted(words)


@register.filter
def awaits_another_analysis(pull: PullRequest) -> bool:
    return pull.is_open and pull.is_analysed and not analyses.is_current(pull)
