from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from reviewhub.pulls.sharing import Sharing
from reviewhub.web.forms import reported
from reviewhub.web.lookups import SignedInRequest
from reviewhub.web.roster_forms import ShareForm
from reviewhub.web.views.roster_steps import managed_repository
from reviewhub.workflow import sharing_preview
from reviewhub.workflow.actions import sharing


@require_http_methods(["GET", "POST"])
@login_required
def share(request: SignedInRequest, full_name: str) -> HttpResponse:
    """A GET with a choice previews it, and a POST makes it."""
    repository = managed_repository(request, full_name)
    form = ShareForm(repository, request.POST if request.method == "POST" else request.GET or None)
    host = form.cleaned_data["host"] if form.is_valid() else None
    if host and request.method == "POST":
        with reported(request, f"{repository} and {host} have one roster."):
            sharing.share(repository, actor=request.user, host=host)
        return redirect("roster", repository.full_name)
    context = {
        "repository": repository,
        "form": form,
        "sharing": Sharing.seen_by(request.user, repository),
        "host": host,
        "gains": sharing_preview.gains(repository, host) if host and host.roster != repository.roster else {},
    }
    return render(request, "roster/sharing.html", context, status=form.status)


@require_POST
@login_required
def part(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = managed_repository(request, full_name)
    with reported(request, f"{repository} has a roster of its own. Everyone on it kept their role."):
        sharing.part(repository, actor=request.user)
    return redirect("roster", repository.full_name)
