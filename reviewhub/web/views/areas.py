from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from reviewers.models import Area
from reviewhub.pulls import code_owners
from reviewhub.pulls.coverage import area_cover, demand_in_no_area
from reviewhub.pulls.models import Repository
from reviewhub.web.area_forms import AreaForm, MergeForm
from reviewhub.web.forms import Form, refusal_shown_on, reported
from reviewhub.web.lookups import SignedInRequest, get_repository
from reviewhub.web.views.roster_steps import managed_repository
from reviewhub.workflow.actions import areas
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Refused


@require_safe
def coverage(request: HttpRequest, full_name: str) -> HttpResponse:
    repository = get_repository(request, full_name)
    covers = area_cover(repository, repository.roster.areas.all())
    in_demand = [cover for cover in covers if cover.demand.waiting]
    context = {
        "repository": repository,
        "in_demand": in_demand,
        "quiet": [cover for cover in covers if not cover.demand.waiting],
        "gaps": sum(cover.is_gap for cover in covers),
        "most_waiting": max((cover.demand.waiting for cover in in_demand), default=0),
        "in_no_area": demand_in_no_area(repository),
    }
    if _may_manage(request, repository):
        removed = Area.with_removed.filter(roster=repository.roster, is_removed=True).order_by(Lower("name"))
        context |= {"may_manage": True, "removed": removed, "code_owners": code_owners.check(repository)}
    return render(request, "areas/coverage.html", context)


@require_safe
def show(request: HttpRequest, full_name: str, area_id: int) -> HttpResponse:
    repository = get_repository(request, full_name)
    area = get_object_or_404(repository.roster.areas, pk=area_id)
    [cover] = area_cover(repository, repository.roster.areas.filter(pk=area.pk))
    context = {"repository": repository, "area": cover.area, "cover": cover}
    return render(request, "areas/area.html", context | {"may_manage": _may_manage(request, repository)})


@require_http_methods(["GET", "POST"])
@login_required
def edit(request: SignedInRequest, full_name: str, area_id: int | None = None) -> HttpResponse:
    repository = managed_repository(request, full_name)
    area = None if area_id is None else get_object_or_404(repository.roster.areas, pk=area_id)
    form = AreaForm(repository.roster, area, request.POST or None)
    if form.is_valid():
        definition = areas.Definition(**form.cleaned_data)
        try:
            saved = areas.save(repository, actor=request.user, definition=definition, area_id=area_id)
        except Refused as refusal:
            form.add_error(refusal.field if isinstance(refusal, areas.InvalidField) else "name", str(refusal))
        else:
            messages.success(request, f"Saved the area {saved}.")
            return redirect("area", repository.full_name, saved.pk)
    return _form_page(request, repository, form, area, f"Edit {area}" if area else "Add an area", "Save")


@require_http_methods(["GET", "POST"])
@login_required
def merge(request: SignedInRequest, full_name: str, area_id: int) -> HttpResponse:
    repository = managed_repository(request, full_name)
    area = get_object_or_404(repository.roster.areas, pk=area_id)
    form = MergeForm(area, request.POST or None)
    if form.is_valid():
        into_id = form.cleaned_data["into"].pk
        with refusal_shown_on(form, "into"):
            into = areas.merge(repository, actor=request.user, area_id=area.pk, into_id=into_id)
            messages.success(request, f"Merged {area} into {into}.")
            return redirect("area", repository.full_name, into.pk)
    return _form_page(request, repository, form, area, f"Merge {area}", "Merge")


@require_POST
@login_required
def set_removed(request: SignedInRequest, full_name: str, area_id: int, *, is_removed: bool) -> HttpResponse:
    repository = managed_repository(request, full_name)
    with reported(request):
        area = areas.set_removed(repository, actor=request.user, area_id=area_id, is_removed=is_removed)
        removed = f"Removed the area {area}. You can restore it under Removed areas."
        messages.success(request, removed if is_removed else f"Restored the area {area}.")
    return redirect("coverage", repository.full_name)


def _may_manage(request: HttpRequest, repository: Repository) -> bool:
    return not Policy.of(request.user, repository).why_not_manage_roster()


def _form_page(
    request: HttpRequest, repository: Repository, form: Form, area: Area | None, title: str, button: str
) -> HttpResponse:
    context = {"repository": repository, "form": form, "area": area, "title": title, "button": button}
    return render(request, "areas/form.html", context, status=form.status)
