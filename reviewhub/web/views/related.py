"""Groups of related pull requests, and the decisions on duplicates."""

from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from reviewers.models import Person
from reviewhub.analysis.wording import in_words, some
from reviewhub.pulls import related_groups
from reviewhub.pulls.models import Distinction, Relation, Repository
from reviewhub.web.forms import reported
from reviewhub.web.lookups import SignedInRequest, get_repository, get_repository_for, go_back
from reviewhub.web.related_forms import GroupForm
from reviewhub.workflow.actions import duplicates
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, Refused

GROUPS_PER_PAGE = 20
PAIRS_PER_PAGE = 50

_JUST_DECIDED = "decision_to_undo"


@require_safe
def groups(request: HttpRequest, full_name: str) -> HttpResponse:
    return _show_groups(request, get_repository(request, full_name))


@require_safe
def told_apart(request: HttpRequest, full_name: str) -> HttpResponse:
    repository = get_repository(request, full_name)
    denials = Distinction.objects.filter(first__repository=repository).order_by("-event__at", "pk")
    listed = denials.select_related("first", "second", "event__actor")
    page = Paginator(listed, PAIRS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "related/told_apart.html", _frame(request, repository) | {"page": page})


@require_http_methods(["GET", "POST"])
@login_required
def decide(request: SignedInRequest, full_name: str) -> HttpResponse:
    if request.method == "GET":  # a refusal leaves this address in the address bar
        return redirect("related", get_repository(request, full_name).full_name)
    repository = get_repository_for(request, full_name, Policy.why_not_judge_duplicates)
    form = GroupForm(request.POST)
    try:
        messages.success(request, _decide(repository, request.user, _valid(form)))
    except Refused as refusal:
        return _show_groups(request, repository, form, refusal)
    request.session[_JUST_DECIDED] = [repository.pk, form.fields_to_undo]
    return redirect("related", repository.full_name)


@require_POST
@login_required
def undo(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = get_repository_for(request, full_name, Policy.why_not_judge_duplicates)
    with reported(request):
        form = _valid(GroupForm(request.POST))
        if form.cleaned_data["closes"]:
            duplicates.reopen(repository, actor=request.user, numbers=form.closed)
            messages.success(request, f"Reopened {_named(form.closed)}.")
        else:
            duplicates.take_back(repository, actor=request.user, pairs=form.pairs)
            messages.success(request, "Undone. They are shown as duplicates for as long as they seem so.")
    return go_back(request, reverse("related", args=[repository.full_name]))


def _valid(form: GroupForm) -> GroupForm:
    if not form.is_valid():
        raise Invalid(str(next(iter(form.errors.values()))[0]))
    return form


def _decide(repository: Repository, actor: Person, form: GroupForm) -> str:
    """Returns what to tell the person."""
    said = form.cleaned_data
    if said["closes"]:
        duplicates.keep(repository, actor=actor, kept=said["keep"], seen=said["pull"], note=said["note"])
        return f"Closed {_named(form.closed)} in favour of #{said['keep']}."
    duplicates.tell_apart(repository, actor=actor, pairs=form.pairs, note=said["note"])
    if said["alone"]:
        return f"#{said['alone']} has left the group for good."
    return f"{_named(said['pull'] | said['merged'])} will not be shown as duplicates again."


def _named(numbers: Iterable[int]) -> str:
    return in_words(some([f"#{number}" for number in sorted(numbers)], 10))


def _show_groups(
    request: HttpRequest,
    repository: Repository,
    form: GroupForm | None = None,
    refusal: Refused | None = None,
) -> HttpResponse:
    asked, number = request.GET.get("kind", ""), request.GET.get("pull", "")
    kind = Relation.Kind(asked) if asked in Relation.Kind.values else Relation.Kind.DUPLICATE
    holding = int(number) if number.isdecimal() and len(number) < 10 else None
    clusters = related_groups.clusters_of(repository, kind, holding)
    page = Paginator(clusters, GROUPS_PER_PAGE).get_page(request.GET.get("page"))
    context = _frame(request, repository) | {
        "kind": kind,
        "holding": holding,
        "page": page,
        "groups": related_groups.load(repository, kind, list(page)),
        "refusal": refusal,
        "typed": form.cleaned_data if form else {},
    }
    return render(
        request, "related/groups.html", context, status=refusal.status if refusal else HTTPStatus.OK
    )


def _frame(request: HttpRequest, repository: Repository) -> dict[str, Any]:
    policy = Policy.of(request.user, repository)
    decided_in, to_undo = request.session.pop(_JUST_DECIDED, (None, None))
    return {
        "repository": repository,
        "counts": related_groups.pair_counts(repository),
        "coverage": related_groups.coverage(repository),
        "why_not_judge": policy.why_not_judge_duplicates(),
        "why_not_close": policy.why_not_close_duplicates(repository),
        "to_undo": to_undo if decided_in == repository.pk else None,
    }
