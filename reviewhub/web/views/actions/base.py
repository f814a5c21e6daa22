from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from reviewers.models import Person
from reviewhub.pulls.models import Delivery, PullRequest
from reviewhub.web.lookups import SignedInRequest, get_pull, go_back
from reviewhub.web.pull_page.forms import ActionForm
from reviewhub.web.pull_page.refusal import Refusal
from reviewhub.web.views.refusals import show_refusal
from reviewhub.workflow.refusals import Refused

Said = dict[str, Any]
Action = Callable[[PullRequest, Person, Said], str]
View = Callable[[SignedInRequest, str, int], HttpResponse]


def form_action(form_class: type[ActionForm] = ActionForm) -> Callable[[Action], View]:
    """Makes a view of a function that acts on a form's cleaned data, and returns what to tell the person."""

    def decorate(act: Action) -> View:
        @wraps(act)
        def view(request: SignedInRequest, full_name: str, number: int) -> HttpResponse:
            pull = get_pull(request, full_name, number)
            if request.method == "GET":  # a refusal leaves this address in the address bar
                return redirect(pull)
            form, earlier = form_class(request.POST), pull.deliveries.last()
            try:
                done = act(pull, request.user, form.parsed())
            except Refused as refused:
                # The page is drawn again, not redirected to, so that what was typed is still there.
                name = request.resolver_match.view_name if request.resolver_match else ""
                refusal = Refusal(name, form, str(refused), refused.status)
                return show_refusal(request, get_pull(request, full_name, number), refusal)
            caused = pull.deliveries.filter(event__actor=request.user, pk__gt=earlier.pk if earlier else 0)
            messages.success(request, done + _fate_of(caused.last()))
            return go_back(request, pull.get_absolute_url())

        return require_http_methods(["GET", "POST"])(login_required(view))

    return decorate


def _fate_of(delivery: Delivery | None) -> str:
    if delivery is None:
        return ""
    if delivery.state == Delivery.State.KEPT:
        return f" Recorded here only. {delivery.reason}"
    return " This goes to GitHub too."
