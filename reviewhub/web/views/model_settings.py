from dataclasses import asdict

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from reviewhub.pulls.models import ModelSetup
from reviewhub.web.forms import refusal_shown_on
from reviewhub.web.lookups import SignedInRequest, administered_repository
from reviewhub.web.model_form import ModelForm
from reviewhub.workflow.actions import model_settings
from reviewhub.workflow.model_choice import KEY_IS_LOST, ModelChoice, has_lost_key

DAYS_SHOWN = 14


@sensitive_post_parameters("key")
@require_http_methods(["GET", "POST"])
@login_required
def edit(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = administered_repository(request, full_name)
    setup = ModelSetup.objects.filter(repository=repository).first()
    sent = request.POST if request.method == "POST" else None
    form = ModelForm(sent, initial=asdict(ModelChoice.of(setup)), has_key=bool(setup and setup.encrypted_key))
    if form.is_valid():
        with refusal_shown_on(form, "url"):
            model_settings.set_up(repository, actor=request.user, wanted=form.choice, key=form.new_key)
            messages.success(request, "Saved the model.")
            return redirect("model-settings", repository.full_name)
    context = {
        "repository": repository,
        "form": form,
        "setup": setup,
        "problem": setup and (KEY_IS_LOST if has_lost_key(setup) else setup.problem),
        "is_spent": setup and setup.tokens_today + setup.context_tokens > setup.daily_tokens,
        "usage": repository.model_usage.all()[:DAYS_SHOWN],
    }
    return render(request, "settings/model.html", context, status=form.status)


@require_POST
@login_required
def switch_off(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = administered_repository(request, full_name)
    model_settings.switch_off(repository, actor=request.user)
    messages.success(request, "The model is off, and its key is deleted.")
    return redirect("model-settings", repository.full_name)
