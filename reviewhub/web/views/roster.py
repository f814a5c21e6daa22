from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from reviewers.models import Member, Person, Role
from reviewhub.pulls import coverage, git_names
from reviewhub.pulls.sharing import Sharing
from reviewhub.web.forms import refusal_shown_on, reported
from reviewhub.web.lookups import SignedInRequest, get_repository
from reviewhub.web.roster_forms import MemberForm, NewMemberForm, SigForm
from reviewhub.web.views.roster_steps import form_page, managed_repository
from reviewhub.workflow.actions import accounts, rosters, sigs
from reviewhub.workflow.actions.git_names import link
from reviewhub.workflow.policy import Policy

MOST_OUTSIDERS = 8


@require_safe
def roster(request: HttpRequest, full_name: str) -> HttpResponse:
    repository = get_repository(request, full_name)
    load, away = coverage.review_load(repository.roster), repository.roster.away_until(timezone.localdate())
    members = repository.roster.members.by_name()
    rows = [(member, load[member.person_id], away.get(member.person_id)) for member in members]
    titles = {Role.COMMITTER: "Committers", Role.REVIEWER: "Reviewers", Role.EMERITUS: "Emeritus"}
    context = {
        "repository": repository,
        "may_manage": not Policy.of(request.user, repository).why_not_manage_roster(),
        "member_count": sum(member.is_active for member in members),
        "groups": [(title, [row for row in rows if row[0].role == role]) for role, title in titles.items()],
        "sigs": repository.roster.sigs.order_by("name").prefetch_related(
            Prefetch("members", Member.objects.active().by_name())
        ),
        "sharing": Sharing.seen_by(request.user, repository),
        "git_names": git_names.unlinked(repository.roster),
        "outsiders": coverage.unlisted_experts(repository)[:MOST_OUTSIDERS],
    }
    return render(request, "roster/page.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def add_member(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = managed_repository(request, full_name)
    form = NewMemberForm(request.POST or None)
    if form.is_valid():
        with refusal_shown_on(form, "handle"):
            with transaction.atomic():
                person = accounts.account_for(form.cleaned_data["handle"])
                rosters.set_member(
                    repository, actor=request.user, person=person, role=Role(form.cleaned_data["role"])
                )
            messages.success(request, f"{person} is now a {form.cleaned_data['role']}.")
            return redirect("roster", repository.full_name)
    return form_page(request, repository, form, "Add a person", "Add")


@require_http_methods(["GET", "POST"])
@login_required
def edit_member(request: SignedInRequest, full_name: str, person_id: int) -> HttpResponse:
    repository = managed_repository(request, full_name)
    person = get_object_or_404(Person, pk=person_id, is_bot=False)
    member = repository.roster.members.filter(person=person).first()
    form = MemberForm(
        request.POST or None,
        role=member.role if member else Role.REVIEWER,
        is_name_from_git=git_names.unlinked(repository.roster).filter(pk=person.pk).exists(),
    )
    if form.is_valid():
        role, address = Role(form.cleaned_data["role"]), form.cleaned_data["address"]
        handle = form.cleaned_data.get("handle")
        with refusal_shown_on(form, "handle" if handle else "role"):
            with transaction.atomic():
                if handle:
                    person = link(repository, actor=request.user, person_id=person_id, handle=handle)
                # The handle may have a role already, which the form's default must not lower.
                if "role" in form.changed_data or not repository.roster.role_of(person):
                    rosters.set_member(repository, actor=request.user, person=person, role=role)
                if address:
                    rosters.add_address(repository, actor=request.user, person=person, address=address)
            messages.success(request, f"Saved {person}.")
            return redirect("profile", repository.full_name, person.pk)
    if member is None:
        return form_page(request, repository, form, f"Add {person}", "Add")
    profile = reverse("profile", args=[repository.full_name, person_id])
    return form_page(request, repository, form, f"Role and addresses of {person}", "Save", back=profile)


@require_http_methods(["GET", "POST"])
@login_required
def edit_sig(request: SignedInRequest, full_name: str, sig_id: int | None = None) -> HttpResponse:
    repository = managed_repository(request, full_name)
    sig = None if sig_id is None else get_object_or_404(repository.roster.sigs, pk=sig_id)
    initial = {"name": sig.name, "members": sig.members.all()} if sig else {}
    form = SigForm(repository.roster, request.POST or None, initial=initial)
    if form.is_valid():
        with refusal_shown_on(form, "name"):
            saved = sigs.save(repository, actor=request.user, sig_id=sig_id, **form.cleaned_data)
            messages.success(request, f"Saved the SIG {saved}.")
            return redirect("roster", repository.full_name)
    return form_page(request, repository, form, f"Edit {sig}" if sig else "Add a SIG", "Save", sig=sig)


@require_POST
@login_required
def remove_sig(request: SignedInRequest, full_name: str, sig_id: int) -> HttpResponse:
    repository = managed_repository(request, full_name)
    with reported(request, "Removed the SIG. Its open questions pass to the committers."):
        sigs.remove(repository, actor=request.user, sig_id=sig_id)
    return redirect("roster", repository.full_name)
