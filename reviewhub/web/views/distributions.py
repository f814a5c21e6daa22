from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from reviewhub.web.forms import reported
from reviewhub.web.lookups import SignedInRequest, get_repository, go_back, is_our_page
from reviewhub.web.views.selections import report, selection, triaged_repository
from reviewhub.workflow import distribution
from reviewhub.workflow.actions import distributions
from reviewhub.workflow.refusals import Invalid


@require_http_methods(["GET", "POST"])
@login_required
def preview(request: SignedInRequest, full_name: str) -> HttpResponse:
    """The queue sends `pull`. The preview sends itself a `choice` for each row, to show what follows."""
    if request.method == "GET":  # a preview leaves this address in the address bar
        return redirect(get_repository(request, full_name))
    repository = triaged_repository(request, full_name)
    chosen = {number: choice.handle for number, choice in selection(request, "choice").items()}
    try:
        plan = distribution.preview(
            repository,
            {*selection(request), *chosen},
            actor=request.user,
            chosen=chosen,
            drops_guesses=request.POST.get("only") == "evidence",
        )
    except Invalid as refusal:
        messages.error(request, str(refusal))
        return go_back(request, repository.get_absolute_url())
    came_from = request.POST.get("next", "")
    back = came_from if is_our_page(came_from) else repository.get_absolute_url()
    return render(request, "assigning/preview.html", {"repository": repository, "plan": plan, "back": back})


@require_POST
@login_required
def confirm(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = triaged_repository(request, full_name)
    choices = [choice for choice in selection(request, "choice").values() if choice.handle]
    with reported(request):
        report(request, distributions.distribute(repository, actor=request.user, choices=choices))
    return go_back(request, repository.get_absolute_url())
