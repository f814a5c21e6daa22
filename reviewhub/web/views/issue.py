from http import HTTPStatus

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from reviewhub.pulls.models import Issue, Repository
from reviewhub.web.issue_page.page import IssuePage
from reviewhub.web.lookups import get_issue, get_repository


@require_safe
def issue(request: HttpRequest, full_name: str, number: int) -> HttpResponse:
    try:
        page = IssuePage(get_issue(request, full_name, number), request.user)
    except Http404:
        return _no_issue(request, get_repository(request, full_name), number)
    if request.headers.get("X-Shown") == page.version:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)  # a poll that finds nothing new redraws nothing
    context = {"page": page, "issue": page.issue, "repository": page.issue.repository}
    return render(request, "issues/issue.html", context)


def _no_issue(request: HttpRequest, repository: Repository, number: int) -> HttpResponse:
    if pull := repository.pulls.filter(number=number).first():
        return redirect(pull)  # As on GitHub, where the two share their numbers.
    issue = repository.issues.filter(number=number).first() or Issue(repository=repository, number=number)
    context = {"issue": issue, "repository": repository}
    return render(request, "issues/missing.html", context, status=HTTPStatus.NOT_FOUND)
