"""The form in which a reviewer writes a finding. It is a page, from which htmx picks it for the diff."""

from collections.abc import Callable
from dataclasses import asdict
from secrets import token_hex
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import reselect

from reviewhub.analysis.report import Place
from reviewhub.pulls import lines
from reviewhub.pulls.models import ChangedFile, Finding, PullRequest
from reviewhub.web import diffs
from reviewhub.web.lookups import SignedInRequest, get_pull, is_our_page
from reviewhub.web.pull_page.finding_form import OwnFindingForm
from reviewhub.web.pull_page.page import PullPage
from reviewhub.web.templatetags.links import pull_url
from reviewhub.web.views.pull import show
from reviewhub.workflow.actions import own_findings
from reviewhub.workflow.actions.own_findings import Draft
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Refused

Save = Callable[[str, dict[str, Any]], Finding]


@require_http_methods(["GET", "POST"])
@login_required
@vary_on_headers("HX-Request")
def add(request: SignedInRequest, full_name: str, number: int) -> HttpResponse:
    pull = get_pull(request, full_name, number)

    def save(head: str, fields: dict[str, Any]) -> Finding:
        return own_findings.add(pull.pk, actor=request.user, seen_head=head, draft=Draft(**fields))

    if request.method == "POST":
        return _submit(request, pull, save, "Added the finding. To send it to the author, give a review.")
    return _open(request, pull, {name: request.GET.get(name, "") for name in ("head", "path", "line")})


@require_http_methods(["GET", "POST"])
@login_required
def edit(request: SignedInRequest, full_name: str, number: int, fingerprint: str) -> HttpResponse:
    pull = get_pull(request, full_name, number)

    def save(head: str, fields: dict[str, Any]) -> Finding:
        return own_findings.edit(
            pull.pk, actor=request.user, fingerprint=fingerprint, seen_head=head, **fields
        )

    if request.method == "POST":
        return _submit(request, pull, save, "Saved the finding.", fingerprint=fingerprint)
    try:
        finding = own_findings.written_by(request.user, pull, fingerprint)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(pull)
    return _open(request, pull, asdict(Draft.of(finding)), fingerprint=fingerprint)


def _open(
    request: SignedInRequest, pull: PullRequest, initial: dict[str, Any], **context: Any
) -> HttpResponse:
    if reason := Policy.of(request.user, pull.repository).why_not_add_finding(pull):
        raise PermissionDenied(reason)
    return _show_form(request, pull, OwnFindingForm(initial=initial), **context)


def _submit(
    request: SignedInRequest, pull: PullRequest, save: Save, done: str, **context: Any
) -> HttpResponse:
    form = OwnFindingForm(request.POST)
    try:
        fields = dict(form.parsed())
        finding = save(fields.pop("head"), fields)
    except Refused as refusal:
        response = _show_form(request, pull, form, problem=str(refusal), **context)
        response.status_code = refusal.status
        return response
    if "HX-Request" not in request.headers:
        messages.success(request, done)
        return redirect(f"{_way_back(request, pull)}#finding-{finding.fingerprint}")
    page = PullPage(get_pull(request, pull.repository.full_name, pull.number), request.user)
    files = ChangedFile.objects.filter(revision=pull.revision_id, path=fields["path"]).defer("patch")
    return _show(request, page, finding=finding, file_views=diffs.lay_out(files, page.findings))


def _show_form(
    request: SignedInRequest, pull: PullRequest, form: OwnFindingForm, **context: Any
) -> HttpResponse:
    """After a push it shows the line as it is now, and names the new head."""
    form.auto_id = f"finding-{token_hex(4)}-%s"  # A diff can have several open.
    is_stale = form["head"].value() not in (None, "", pull.head)
    page = PullPage(pull, request.user)
    return _show(request, page, form=form, place=_place_in(form, pull), is_stale=is_stale, **context)


def _show(request: SignedInRequest, page: PullPage, **context: Any) -> HttpResponse:
    context |= {"here": _way_back(request, page.pull), "is_in_place": "HX-Request" in request.headers}
    return reselect(show(request, page, "files", template="pull/own_finding.html", **context), ".own-finding")


def _place_in(form: OwnFindingForm, pull: PullRequest) -> Place | None:
    asked = OwnFindingForm({name: form[name].value() for name in ("path", "line", "end_line")})
    asked.is_valid()
    path, line, end_line = (asked.cleaned_data.get(name) for name in ("path", "line", "end_line"))
    return lines.shown_place(pull, path, line, end_line) if path and line else None


def _way_back(request: SignedInRequest, pull: PullRequest) -> str:
    address = (request.POST or request.GET).get("next", "")
    return address if is_our_page(address) else pull_url("pull-files", pull)
