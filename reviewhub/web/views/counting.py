from dataclasses import asdict

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from reviewers.rule_of_thumb import Rule
from reviewhub.pulls.reach import Reach
from reviewhub.web.forms import refusal_shown_on
from reviewhub.web.lookups import SignedInRequest, get_repository
from reviewhub.web.nomination_forms import HistoryForm, RuleForm
from reviewhub.web.views.candidate_steps import page
from reviewhub.web.views.roster_steps import managed_repository
from reviewhub.workflow.actions import counting
from reviewhub.workflow.candidates import Candidacy


@require_http_methods(["GET", "POST"])
@login_required
def set_rule(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = managed_repository(request, full_name)
    candidacy = Candidacy(repository.roster)
    form = RuleForm(request.POST or None, initial=asdict(candidacy.rule))
    if form.is_valid():
        rule = Rule(**form.cleaned_data)
        with refusal_shown_on(form, "reviewed_alone"):
            counting.set_rule(repository, actor=request.user, rule=rule)
            messages.success(request, f"The rule of thumb is {rule}.")
            return redirect("candidates", repository.full_name)
    words = {"title": "Rule of thumb", "lead": "It guides committers, and never blocks a nomination."}
    return page(request, repository, candidacy, "form", status=form.status, form=form, button="Save", **words)


@require_http_methods(["GET", "POST"])
@login_required
def read_further(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = managed_repository(request, full_name)
    form = HistoryForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        since = form.cleaned_data["since"] or counting.THE_START
        with refusal_shown_on(form, "since"):
            counting.read_further(repository, actor=request.user, since=since)
            messages.success(request, f"Reading further back in {repository}.")
            return redirect("candidates", repository.full_name)
    words = {"title": "Read further back", "lead": Reach(repository.sync), "button": "Read"}
    return page(
        request, repository, Candidacy(repository.roster), "form", status=form.status, form=form, **words
    )


@require_POST
@login_required
def stop_reading(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = managed_repository(request, full_name)
    counting.stop_reading(repository, actor=request.user)
    messages.success(request, "Stopped. What has been read stays.")
    return redirect("candidates", repository.full_name)


@require_safe
@login_required
def reach(request: SignedInRequest, full_name: str) -> HttpResponse:
    """The card that a page asks for again while history is being read."""
    repository = get_repository(request, full_name)
    return page(request, repository, Candidacy(repository.roster), "reach", is_news=True)
