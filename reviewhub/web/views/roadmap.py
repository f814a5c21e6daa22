from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from reviewhub.analysis.roadmap.values import Progress
from reviewhub.pulls.outlines import load_outline
from reviewhub.pulls.roadmaps import alignment_of
from reviewhub.web.lookups import get_pull
from reviewhub.web.pull_page.page import PullPage
from reviewhub.web.views.pull import show


@require_safe
def roadmap(request: HttpRequest, full_name: str, number: int) -> HttpResponse:
    page = PullPage(get_pull(request, full_name, number), request.user)
    return show(request, page, "roadmap", **roadmap_of(page))


def roadmap_of(page: PullPage) -> dict[str, Any]:
    findings = [finding.as_value() for finding in page.findings]
    return {
        "alignment": alignment_of(page.pull, load_outline(page.pull), findings),
        "states": list(Progress),
        "why_not_correct": page.policy.why_not_correct_roadmap(page.pull),
    }
