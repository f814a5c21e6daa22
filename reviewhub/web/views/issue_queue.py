from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from reviewhub.web.lookups import get_repository
from reviewhub.web.queue_page import PAGE_SIZE


@require_safe
def queue(request: HttpRequest, full_name: str) -> HttpResponse:
    repository = get_repository(request, full_name)
    page = Paginator(repository.issues.open().order_by("-number"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    return render(request, "issues/queue.html", {"repository": repository, "page": page})
