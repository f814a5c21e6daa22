from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from reviewhub.accounts.site import Credential, are_credentials_lost
from reviewhub.addresses import public_url
from reviewhub.web.credential_forms import FORMS, CredentialForm
from reviewhub.web.forms import refusal_shown_on, reported
from reviewhub.web.lookups import SignedInRequest, require_admin
from reviewhub.workflow.actions import site
from reviewhub.workflow.policy import why_not_change_site


@require_safe
@login_required
def credentials(request: SignedInRequest) -> HttpResponse:
    require_admin(request)
    return _page(request, {})


@sensitive_post_parameters()
@require_POST
@login_required
def save(request: SignedInRequest, name: str) -> HttpResponse:
    require_admin(request)
    form = _form_called(name)(request.POST)
    if form.is_valid():
        with refusal_shown_on(form, next(iter(form.fields))):
            site.set_credential(form.credential, form.cleaned_data, actor=request.user)
            messages.success(request, "Saved. It is in use from now on.")
            return redirect("credentials")
    return _page(request, {name: form}, HTTPStatus.UNPROCESSABLE_ENTITY)


@require_POST
@login_required
def remove(request: SignedInRequest, name: str) -> HttpResponse:
    require_admin(request)
    with reported(request, "Removed it here. On GitHub, it works until you revoke it."):
        site.set_credential(_form_called(name).credential, {}, actor=request.user)
    return redirect("credentials")


def _form_called(name: str) -> type[CredentialForm]:
    if name not in FORMS:
        raise Http404
    return FORMS[name]


def _page(request: SignedInRequest, sent: dict[str, CredentialForm], status: int = 200) -> HttpResponse:
    token, app_id, _ = Credential.GITHUB.read()
    context = {
        "forms": {name: form() for name, form in FORMS.items()} | sent,
        "has_token": bool(token),
        "app_id": app_id,
        "client_id": Credential.SIGN_IN.read()[0],
        "has_webhook_secret": any(Credential.WEBHOOK.read()),
        "are_lost": are_credentials_lost(),
        "why_not": why_not_change_site(request.user),
        "callback_url": public_url(request, reverse("github-callback")),
        "webhook_url": public_url(request, reverse("webhook")),
    }
    return render(request, "admin/github.html", context, status=status)
