from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from reviewhub.pulls import git_names
from reviewhub.web.forms import reported
from reviewhub.web.lookups import SignedInRequest
from reviewhub.web.views.roster_steps import managed_repository
from reviewhub.workflow.actions import git_names as actions

PAGE_SIZE = 50


@require_safe
@login_required
def listing(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = managed_repository(request, full_name)
    page = Paginator(git_names.with_hints(repository.roster), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "roster/git_names.html", {"repository": repository, "page": page})


@require_POST
@login_required
def link(request: SignedInRequest, full_name: str, person_id: int) -> HttpResponse:
    repository, handle = managed_repository(request, full_name), request.POST.get("handle", "")
    with reported(request):
        account = actions.link(repository, actor=request.user, person_id=person_id, handle=handle)
        messages.success(request, f"That work now counts for {account}.")
    return redirect("git-names", repository.full_name)
