"""Labelling from the queue: one row's suggestion, or all the rows that are selected."""

from collections import defaultdict
from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST

from reviewhub.pulls.models import Issue, Repository
from reviewhub.web.issue_queue_page import rows_of
from reviewhub.web.listing import PAGE_SIZE
from reviewhub.web.lookups import SignedInRequest, get_repository_for, go_back
from reviewhub.web.undo import Undo, announce
from reviewhub.web.views.actions.base import fate_of
from reviewhub.web.views.selections import report_left_out
from reviewhub.workflow.actions import issues
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, Refused


@require_POST
def add(request: SignedInRequest, full_name: str) -> HttpResponse:
    def put_on(issue: Issue, name: str) -> None:
        if not name:
            raise Invalid("No suggestion was shown. Choose a label.")
        if issue.labels.filter(name__iexact=name).exists():  # Or else Undo would take off too much.
            raise Invalid(f"The label {name} was there already.")
        issues.add_label(issue.pk, actor=request.user, name=name)

    return _change_each(request, full_name, put_on, "Added {} to {}.", undo_at="unlabel-issues")


@require_POST
def remove(request: SignedInRequest, full_name: str) -> HttpResponse:
    def take_off(issue: Issue, name: str) -> None:
        if not issue.labels.filter(name__iexact=name).exists():
            raise Invalid(f"The label {name} was not there.")
        issues.remove_label(issue.pk, actor=request.user, name=name)

    return _change_each(request, full_name, take_off, "Removed {} from {}.", undo_at="label-issues")


def _change_each(
    request: SignedInRequest, full_name: str, change: Callable[[Issue, str], None], told: str, undo_at: str
) -> HttpResponse:
    """Each issue is an action of its own, so one refusal does not undo the rest."""
    # This turns a visitor away too. A redirect to sign in would be drawn inside the row.
    repository = get_repository_for(request, full_name, Policy.why_not_change_labels)
    chosen = _selection(request, repository)
    changed, left_out = defaultdict(list), []
    for issue, name in chosen:
        try:
            change(issue, name)
        except Refused as refusal:
            left_out.append((issue, str(refusal)))
        else:
            changed[name].append(issue)
    report_left_out(request, left_out)
    if changed:
        text = " ".join(told.format(name, ", ".join(map(str, which))) for name, which in changed.items())
        pairs = [(issue, name) for name, which in changed.items() for issue in which]
        undo = Undo(
            reverse(undo_at, args=[full_name]), [("issue", f"{i.number}:{name}") for i, name in pairs]
        )
        announce(request, text + fate_of(pairs[-1][0].deliveries.last()), undo)
    if not chosen:
        messages.error(request, "Select some issues first.")
    if "HX-Request" in request.headers and len(chosen) == 1:
        return _redraw_row(request, repository, chosen[0][0])
    return go_back(request, reverse("issues", args=[full_name]))


def _selection(request: HttpRequest, repository: Repository) -> list[tuple[Issue, str]]:
    """Each value sent is a number, then the label that its row suggested. A `name` outranks that."""
    parts = (value.partition(":") for value in request.POST.getlist("issue")[:PAGE_SIZE])
    shown = {int(number): label for number, _, label in parts if number.isdecimal() and len(number) < 10}
    found = repository.issues.present().filter(number__in=shown).order_by("number").defer("body")
    name = request.POST.get("name", "")
    return [(issue, (name or shown[issue.number]).replace("\0", "")) for issue in found]


def _redraw_row(request: HttpRequest, repository: Repository, issue: Issue) -> HttpResponse:
    """It stays where it is, though it may now belong in another section."""
    [row] = rows_of(repository, [issue.pk])
    context = {"repository": repository, "row": row, "may_label": True, "shows_outcome": True}
    return render(request, "issues/row.html", context)
