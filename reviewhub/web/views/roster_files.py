from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from reviewers.models import Role
from reviewhub.web.lookups import SignedInRequest
from reviewhub.web.roster_file_forms import ImportForm
from reviewhub.web.views.roster_steps import form_page, managed_repository
from reviewhub.workflow.actions import roster_imports
from reviewhub.workflow.refusals import Refused

MOST_WARNINGS = 10


@require_http_methods(["GET", "POST"])
@login_required
def import_page(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = managed_repository(request, full_name)
    form = ImportForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        role = form.cleaned_data["role"]
        try:
            page = roster_imports.read_page(form.content(), Role(role) if role else None)
            result = roster_imports.import_page(repository, actor=request.user, page=page)
        except Refused as refusal:
            form.add_error("file" if form.cleaned_data["file"] else "text", str(refusal))
        else:
            messages.success(request, f"Imported the roster: {result}.")
            for warning in page.warnings[:MOST_WARNINGS]:
                messages.warning(request, warning)
            if rest := page.warnings[MOST_WARNINGS:]:
                messages.warning(
                    request, f"And {len(rest)} more. `reviewhub roster import --dry-run` lists all."
                )
            return redirect("roster", repository.full_name)
    return form_page(request, repository, form, "Import a roster", "Import")
