from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from reviewers import identity
from reviewers.announcement import announcement
from reviewers.models import Nomination, Person
from reviewhub.addresses import public_url
from reviewhub.pulls.models import Repository
from reviewhub.web.forms import refusal_shown_on
from reviewhub.web.lookups import SignedInRequest
from reviewhub.web.nomination_forms import CaseForm, SupportForm, WithdrawalForm
from reviewhub.web.views.candidate_steps import committers_repository, page
from reviewhub.workflow.actions import nominations
from reviewhub.workflow.candidates import Candidacy
from reviewhub.workflow.refusals import Refused


@require_http_methods(["GET", "POST"])
@login_required
def nominate(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository, handle = committers_repository(request, full_name), request.GET.get("handle", "")
    if not identity.is_handle(handle):
        raise Http404
    candidacy, person = Candidacy(repository.roster), Person.objects.with_handle(handle).first()
    earlier = repository.roster.nominations.filter(candidate=person).first()
    if earlier and earlier.is_open and request.method == "GET":
        return redirect("nomination", repository.full_name, earlier.pk)

    committer = candidacy.members[request.user.pk]
    form = CaseForm(committer, request.POST or None, initial=earlier.case if earlier else None)
    if form.is_valid():
        organisation = form.cleaned_data.get("organisation", "")
        with refusal_shown_on(form):
            made = nominations.nominate(
                repository,
                actor=request.user,
                handle=handle,
                case=form.cleaned_data,
                organisation=organisation,
            )
            messages.success(request, f"You have nominated {made.candidate}.")
            return redirect("nomination", repository.full_name, made.pk)
    return page(
        request,
        repository,
        candidacy,
        "nominate",
        status=form.status,
        form=form,
        name=person or handle,
        earlier=earlier,
        obstacle=person and candidacy.why_not_candidate(person),
        progress=candidacy.progress_of(candidacy.record_of(person))
        if person and candidacy.knows(person)
        else None,
    )


@require_safe
@login_required
def nomination(request: SignedInRequest, full_name: str, nomination_id: int) -> HttpResponse:
    return _show(request, *_find(request, full_name, nomination_id))


@require_POST
@login_required
def support(request: SignedInRequest, full_name: str, nomination_id: int) -> HttpResponse:
    repository, found = _find(request, full_name, nomination_id)
    form = SupportForm(repository.roster.members.get(person=request.user), request.POST)
    if form.is_valid():
        with refusal_shown_on(form):
            nominations.support(repository, found.pk, actor=request.user, **form.cleaned_data)
            return _done(request, repository, found, "You support the nomination.")
    return _show(request, repository, found, status=form.status, support_form=form)


@require_POST
@login_required
def withdraw(request: SignedInRequest, full_name: str, nomination_id: int) -> HttpResponse:
    repository, found = _find(request, full_name, nomination_id)
    form = WithdrawalForm(request.POST)
    if form.is_valid():
        with refusal_shown_on(form):
            nominations.withdraw(repository, found.pk, actor=request.user, note=form.cleaned_data["reason"])
            return _done(request, repository, found, "The nomination is withdrawn.")
    return _show(request, repository, found, status=form.status, withdrawal_form=form)


@require_POST
@login_required
def take_back(request: SignedInRequest, full_name: str, nomination_id: int) -> HttpResponse:
    repository, found = _find(request, full_name, nomination_id)
    try:
        nominations.take_back(repository, found.pk, actor=request.user)
    except Refused as refusal:
        return _show(request, repository, found, status=refusal.status, refusal=refusal)
    return _done(request, repository, found, "You no longer support the nomination.")


@require_POST
@login_required
def confirm(request: SignedInRequest, full_name: str, nomination_id: int) -> HttpResponse:
    repository, found = _find(request, full_name, nomination_id)
    try:
        nominations.confirm(repository, found.pk, actor=request.user)
    except Refused as refusal:
        return _show(request, repository, found, status=refusal.status, refusal=refusal)
    return _done(request, repository, found, f"{found.candidate} is now a reviewer.")


def _find(request: SignedInRequest, full_name: str, nomination_id: int) -> tuple[Repository, Nomination]:
    repository = committers_repository(request, full_name)
    return repository, get_object_or_404(repository.roster.nominations.with_steps(), pk=nomination_id)


def _done(request: SignedInRequest, repository: Repository, found: Nomination, what: str) -> HttpResponse:
    messages.success(request, what)
    return redirect("nomination", repository.full_name, found.pk)


def _show(
    request: SignedInRequest,
    repository: Repository,
    found: Nomination,
    *,
    status: int = 200,
    **refused: object,
) -> HttpResponse:
    candidacy = Candidacy(repository.roster)
    committer, standing = candidacy.members[request.user.pk], candidacy.standing_of(found)
    evidence, message = candidacy.evidence_for(found), None
    if found.state == found.State.CONFIRMED or not standing.why_not_confirm:
        link = public_url(request, reverse("nomination", args=[repository.full_name, found.pk]))
        message = announcement(str(found.candidate), found.stated_case, evidence, link=link)
    context = {
        "nomination": found,
        "standing": standing,
        "evidence": evidence,
        "announcement": message,
        "is_supporter": standing.support.includes(request.user.pk),
        "is_awaited": standing.awaits(committer),
        "support_form": SupportForm(committer),
        "withdrawal_form": WithdrawalForm(),
    }
    return page(request, repository, candidacy, "nomination", status=status, **(context | refused))
