from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from reviewhub.web.lookups import get_issue, get_repository


@require_safe
def issue(request: HttpRequest, full_name: str, number: int) -> HttpResponse:
    try:
        found = get_issue(request, full_name, number)
    except Http404:  # As on GitHub, where the two share their numbers.
        return redirect(get_object_or_404(get_repository(request, full_name).pulls, number=number))
    return render(request, "issues/issue.html", {"issue": found, "repository": found.repository})
