"""The account page: a person's profiles, their connection to GitHub, and their API tokens."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from reviewers.models import Person
from reviewhub.accounts.models import ApiToken, GitHubToken
from reviewhub.pulls.models.repositories import Repository, RepositoryQuerySet
from reviewhub.web import github_sign_in
from reviewhub.web.forms import Form, refusal_shown_on
from reviewhub.web.lookups import SignedInRequest
from reviewhub.workflow.actions import accounts
from reviewhub.workflow.refusals import Missing


class _UploadTarget(forms.ModelChoiceField[Repository]):
    def label_from_instance(self, repository: Repository) -> str:
        return f"Only upload results to {repository}"


class TokenForm(Form):
    name = forms.CharField(
        label="Name of a new token",
        max_length=ApiToken.LONGEST_NAME,
        widget=forms.TextInput({"placeholder": "What will use it", "autocomplete": "off"}),
    )
    uploads_to = _UploadTarget(
        Repository.objects.all(), required=False, label="What it may do", empty_label="All that you can"
    )

    def __init__(self, *args: Any, owner: Person) -> None:
        super().__init__(*args)
        if not owner.is_admin:
            del self.fields["uploads_to"]


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
@never_cache
def account(request: SignedInRequest) -> HttpResponse:
    person, secret = request.user, None
    form = TokenForm(request.POST if request.method == "POST" else None, owner=person)
    if form.is_valid():
        with refusal_shown_on(form, "name"):
            # Shown in this reply: to survive a redirect, it would have to be stored.
            secret, form = accounts.create_token(person, **form.cleaned_data), TokenForm(owner=person)
    tokens = (
        ApiToken.objects.revocable_by(person).select_related("person", "uploads_to").order_by("-created_at")
    )
    context = {
        "form": form,
        "secret": secret,
        "own_tokens": [token for token in tokens if token.person == person],
        "other_tokens": [token for token in tokens if token.person != person],
        "profiles": _repositories_with_profile(person),
        "has_github": github_sign_in.is_set_up(),
        "github_url": settings.GITHUB_URL,
        "is_connected": GitHubToken.objects.usable().filter(person=person).exists(),
    }
    return render(request, "accounts/account.html", context, status=form.status)


@require_safe
@login_required
def own_profile(request: SignedInRequest) -> HttpResponse:
    """In the repository that they came from, if they are on its roster."""
    repositories = _repositories_with_profile(request.user)
    if repository := repositories.named(request.GET.get("in", "")) or repositories.first():
        return redirect("profile", repository.full_name, request.user.pk)
    return redirect("account")


@require_POST
@login_required
def revoke_token(request: SignedInRequest, token_id: int) -> HttpResponse:
    try:
        token = accounts.revoke_token(token_id, actor=request.user)
    except Missing:
        raise Http404 from None
    messages.success(request, f"Revoked {token}.")
    return redirect("account")


@require_POST
@login_required
def disconnect_github(request: SignedInRequest) -> HttpResponse:
    accounts.disconnect_github(actor=request.user)
    messages.success(request, "ReviewHub no longer holds a GitHub token of yours.")
    return redirect("account")


def _repositories_with_profile(person: Person) -> RepositoryQuerySet:
    return Repository.objects.visible_to(person).filter(roster__members__person=person)
