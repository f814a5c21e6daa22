from dataclasses import asdict

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from reviewhub.addresses import public_url
from reviewhub.pipeline import access
from reviewhub.pulls.models import Delivery, Upkeep
from reviewhub.web.forms import SettingsForm, reported
from reviewhub.web.lookups import SignedInRequest, administered_repository
from reviewhub.workflow.actions import settings, site
from reviewhub.workflow.slack.choice import ChannelState
from reviewhub.workflow.write_settings import CredentialKind, WriteSettings, why_not_write

MOST_REFUSALS = 10
LOG_PAGE_SIZE = 50


@require_http_methods(["GET", "POST"])
@login_required
def edit(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository, credential = administered_repository(request, full_name), _credential()
    sent = request.POST if request.method == "POST" else None
    form = SettingsForm(sent, initial=asdict(WriteSettings.of(repository)))
    if form.is_valid():
        wanted = WriteSettings(**form.cleaned_data)
        try:
            settings.change(repository, actor=request.user, wanted=wanted, credential=credential)
        except settings.BadSettings as refusal:
            for field, mistake in refusal.by_field.items():
                form.add_error(field, mistake)
        else:
            messages.success(request, "Saved the settings.")
            return redirect("settings", repository.full_name)
    refused = Delivery.objects.filter(event__repository=repository, state=Delivery.State.REFUSED)
    refused = refused.select_related(
        "pull__repository", "issue__repository", "event__actor", "event__person", "event__review"
    ).order_by("-pk")
    upkeep = Upkeep.objects.filter(pull__in=repository.pulls.open()).exclude(
        label_problem="", report_problem=""
    )
    context = {
        "repository": repository,
        "form": form,
        "why_not_write": why_not_write(repository, credential),
        "why_not_assign_automatically": settings.why_not_assign_automatically(repository),
        "slack_channels": ChannelState.of_each(repository),
        "webhook_url": public_url(request, reverse("webhook")),
        "refused": refused[:MOST_REFUSALS],
        "refused_upkeep": upkeep.select_related("pull__repository").order_by("-pk")[:MOST_REFUSALS],
    }
    return render(request, "settings/page.html", context, status=form.status)


@require_POST
@login_required
def switch_automatic_assignment(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository, is_on = administered_repository(request, full_name), request.POST.get("switch") == "on"
    with reported(request, f"Automatic assignment is {'on' if is_on else 'off'}."):
        settings.switch_automatic_assignment(repository, actor=request.user, is_on=is_on)
    return redirect("settings", repository.full_name)


@require_POST
@login_required
def remove(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = administered_repository(request, full_name)
    with reported(request, f"Removed {repository} from ReviewHub."):
        site.remove_repository(repository, actor=request.user, typed_name=request.POST.get("name", ""))
        return redirect("repositories")
    return redirect("settings", repository.full_name)


@require_safe
@login_required
def log(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = administered_repository(request, full_name)
    events = (
        repository.events.filter(pull=None, issue=None)
        .select_related("actor", "person")
        .order_by("-at", "-pk")
    )
    page = Paginator(events, LOG_PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "settings/log.html", {"repository": repository, "page": page})


def _credential() -> CredentialKind:
    if access.is_app():
        return CredentialKind.APP
    return CredentialKind.TOKEN if access.has_credential() else CredentialKind.NONE
