from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from reviewers.models import Person
from reviewhub.pulls.models import ModelReview, PullRequest
from reviewhub.web.lookups import get_pull
from reviewhub.web.pull_page import forms
from reviewhub.web.views.actions.base import Said, form_action
from reviewhub.web.views.actions.findings import which
from reviewhub.workflow.actions import model_reviews


@form_action()
def ask(pull: PullRequest, actor: Person, said: Said) -> str:
    model_reviews.ask(pull.pk, actor=actor, seen_head=said["head"])
    return "Asked the model. This can take some minutes."


@require_safe
def progress(request: HttpRequest, full_name: str, number: int) -> HttpResponse:
    """The page asks for this while it waits. The findings are offered, and never move under the reader."""
    pull = get_pull(request, full_name, number)
    review = getattr(pull.revision, "model_review", None)
    if review and review.state == ModelReview.State.WAITING:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return render(request, "pull/model_review.html#news", {"review": review})


@form_action(forms.FindingForm)
def confirm(pull: PullRequest, actor: Person, said: Said) -> str:
    model_reviews.confirm(pull.pk, actor=actor, **which(said))
    return "Confirmed the finding. It now counts like any other."


@form_action(forms.FindingForm)
def unconfirm(pull: PullRequest, actor: Person, said: Said) -> str:
    model_reviews.unconfirm(pull.pk, actor=actor, **which(said))
    return "The finding is only advice again."
