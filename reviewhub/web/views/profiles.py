from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from reviewhub.web.forms import refusal_shown_on, reported
from reviewhub.web.lookups import SignedInRequest, get_repository
from reviewhub.web.profile_page import ProfilePage
from reviewhub.web.roster_forms import AbsenceForm, ProfileForm
from reviewhub.web.views.roster_steps import form_page
from reviewhub.workflow.actions import profiles


@require_safe
def profile(request: HttpRequest, full_name: str, person_id: int) -> HttpResponse:
    return _show(request, _page(request, full_name, person_id), AbsenceForm())


@require_http_methods(["GET", "POST"])
@login_required
def edit(request: SignedInRequest, full_name: str, person_id: int) -> HttpResponse:
    page = _editable_page(request, full_name, person_id)
    form = ProfileForm(page.member, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_shown_on(form, "areas"):
            profiles.edit(
                page.repository,
                actor=request.user,
                person=page.person,
                areas=form.chosen_areas,
                organisation=form.cleaned_data["organisation"],
                capacity=form.cleaned_data["capacity"],
                accepts_suggestions=not form.cleaned_data["opts_out"],
            )
            messages.success(request, "Saved the profile.")
            return redirect(page.url)
    title = "Edit your profile" if page.is_own else f"Edit the profile of {page.person}"
    return form_page(request, page.repository, form, title, "Save", back=page.url)


@require_POST
@login_required
def add_absence(request: SignedInRequest, full_name: str, person_id: int) -> HttpResponse:
    page, form = _editable_page(request, full_name, person_id), AbsenceForm(request.POST)
    if form.is_valid():
        with refusal_shown_on(form, "last_day"):
            profiles.add_absence(page.repository, actor=request.user, person=page.person, **form.cleaned_data)
            messages.success(request, "Saved the time away.")
            return redirect(page.url)
    return _show(request, page, form)


@require_POST
@login_required
def remove_absence(request: SignedInRequest, full_name: str, person_id: int, absence_id: int) -> HttpResponse:
    page = _editable_page(request, full_name, person_id)
    return _click(request, page, profiles.remove_absence, "Removed the time away.", absence_id=absence_id)


@require_POST
@login_required
def confirm_area(request: SignedInRequest, full_name: str, person_id: int) -> HttpResponse:
    page, name = _editable_page(request, full_name, person_id), request.POST.get("area", "")
    return _click(request, page, profiles.confirm_area, f"Added the area {name}.", name=name)


@require_POST
@login_required
def decline_area(request: SignedInRequest, full_name: str, person_id: int) -> HttpResponse:
    page, name = _editable_page(request, full_name, person_id), request.POST.get("area", "")
    done = f"{name} will not be proposed again. It can still be added by editing the profile."
    return _click(request, page, profiles.decline_area, done, name=name)


def _page(request: HttpRequest, full_name: str, person_id: int) -> ProfilePage:
    repository = get_repository(request, full_name)
    member = get_object_or_404(repository.roster.members.select_related("person"), person__id=person_id)
    return ProfilePage(repository, member, request.user)


def _editable_page(request: HttpRequest, full_name: str, person_id: int) -> ProfilePage:
    page = _page(request, full_name, person_id)
    if reason := page.policy.why_not_edit_profile(page.person):
        raise PermissionDenied(reason)
    return page


def _show(request: HttpRequest, page: ProfilePage, absence_form: AbsenceForm) -> HttpResponse:
    context = {"repository": page.repository, "page": page, "absence_form": absence_form}
    return render(request, "roster/profile.html", context, status=absence_form.status)


def _click(
    request: SignedInRequest, page: ProfilePage, action: Callable[..., None], done: str, **details: object
) -> HttpResponse:
    with reported(request, done):
        action(page.repository, actor=request.user, person=page.person, **details)
    return redirect(page.url)
