from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from reviewers.models import Role
from reviewers.roster_page import export
from reviewhub.pulls.models import Repository
from reviewhub.web.downloads import download
from reviewhub.web.forms import refusal_shown_on, reported
from reviewhub.web.lookups import SignedInRequest, get_repository
from reviewhub.web.roster_file_forms import ConfirmationForm, FollowForm, ImportForm
from reviewhub.web.views.roster_steps import managed_repository
from reviewhub.workflow.actions import roster_files, roster_imports
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Outdated, Refused

MOST_NOTES = 5


@require_http_methods(["GET", "POST"])
@login_required
def import_page(request: SignedInRequest, full_name: str) -> HttpResponse:
    """Only previews."""
    repository = managed_repository(request, full_name)
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        with refusal_shown_on(form, "file" if form.cleaned_data["file"] else "text"):
            return _preview(request, repository, form, form.content(), form.cleaned_data["role"])
    context = {"repository": repository, "form": form}
    return render(request, "roster_files/import.html", context, status=form.status)


@require_POST
@login_required
def confirm_import(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = managed_repository(request, full_name)
    form = ConfirmationForm(request.POST)
    if not form.is_valid():
        messages.error(request, "The preview did not arrive whole, so nothing was imported. Try again.")
        return redirect("roster-import", repository.full_name)
    content, role, previewed = (form.cleaned_data[name] for name in ("content", "role", "previewed"))
    try:
        page = roster_imports.read_page(content, role)
        result = roster_imports.import_page(repository, actor=request.user, page=page, previewed=previewed)
    except Outdated as refusal:
        messages.warning(request, str(refusal))
        return _preview(request, repository, ImportForm(), content, role, status=refusal.status)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("roster-import", repository.full_name)
    messages.success(request, f"Imported the roster: {result}.")
    for note in result.notes[:MOST_NOTES]:
        messages.warning(request, note)
    if rest := result.notes[MOST_NOTES:]:
        messages.warning(request, f"And {len(rest)} more, as the preview showed.")
    return redirect("roster", repository.full_name)


def _preview(
    request: SignedInRequest,
    repository: Repository,
    form: ImportForm,
    content: bytes,
    role: Role | None,
    status: HTTPStatus = HTTPStatus.OK,
) -> HttpResponse:
    page = roster_imports.read_page(content, role)
    result = roster_imports.preview(repository, actor=request.user, page=page)
    context = {
        "repository": repository,
        "form": form,
        "result": result,
        "warnings": page.warnings,
        "confirmation": ConfirmationForm.carrying(content, role, roster_imports.fingerprint(result)),
    }
    return render(request, "roster_files/preview.html", context, status=status)


@require_http_methods(["GET", "POST"])
@login_required
def followed_files(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = managed_repository(request, full_name)
    form = FollowForm(request.POST or None)
    if form.is_valid():
        with refusal_shown_on(form, "path"):
            file = roster_files.follow(repository, actor=request.user, **form.cleaned_data)
            messages.success(request, f"The roster now follows `{file}`.")
            return redirect("roster-files", repository.full_name)
    context = {"repository": repository, "form": form, "files": repository.roster_files.all()}
    return render(request, "roster_files/followed.html", context, status=form.status)


@require_POST
@login_required
def stop_following(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = managed_repository(request, full_name)
    with reported(request, "That file is no longer followed. Everyone stays on the roster."):
        roster_files.stop_following(repository, actor=request.user, path=request.POST.get("path", ""))
    return redirect("roster-files", repository.full_name)


@require_safe
def export_page(request: HttpRequest, full_name: str) -> HttpResponse:
    return download(export.as_page(get_repository(request, full_name).roster), "roster.md", "text/markdown")


@require_safe
def export_csv(request: HttpRequest, full_name: str) -> HttpResponse:
    repository = get_repository(request, full_name)
    may_manage = not Policy.of(request.user, repository).why_not_manage_roster()
    return download(export.as_csv(repository.roster, with_addresses=may_manage), "roster.csv", "text/csv")
