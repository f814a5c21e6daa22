"""The forms on a pull request's page."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from reviewhub.pulls.models import PullRequest, Review
from reviewhub.web.lookups import SignedInRequest, get_pull, go_back
from reviewhub.web.pull_page import PullPage
from reviewhub.web.views.pull import show
from reviewhub.workflow.actions import assignments, findings, reviews
from reviewhub.workflow.refusals import Invalid, Refused

Action = Callable[[SignedInRequest, PullRequest, str], str]
View = Callable[[SignedInRequest, str, int], HttpResponse]

_VERDICTS = {
    Review.Verdict.APPROVE: "Approved {}.",
    Review.Verdict.REQUEST_CHANGES: "Requested changes on {}.",
    Review.Verdict.COMMENT: "Commented on {}.",
}


def form_action(act: Action) -> View:
    """`act` gets the head that the form showed, and returns what to tell the person."""

    @wraps(act)
    def view(request: SignedInRequest, full_name: str, number: int) -> HttpResponse:
        pull = get_pull(request, full_name, number)
        if request.method == "GET":  # a refusal leaves this address in the address bar
            return redirect(pull)
        try:
            messages.success(request, act(request, pull, request.POST.get("head", "")))
        except Refused as refusal:
            # The page is drawn again, not redirected to, so that what was typed is still there.
            page = PullPage(get_pull(request, full_name, number), request.user)
            return show(request, page, "findings", refusal.status, refusal=str(refusal), typed=request.POST)
        return go_back(request, pull.get_absolute_url())

    return require_http_methods(["GET", "POST"])(login_required(view))


@form_action
def assign(request: SignedInRequest, pull: PullRequest, head: str) -> str:
    person = assignments.assign(
        pull.pk, actor=request.user, handle=request.POST.get("handle", ""), seen_head=head
    )
    return f"Assigned {person} to {pull}."


@form_action
def enrol_and_assign(request: SignedInRequest, pull: PullRequest, head: str) -> str:
    handle = request.POST.get("handle", "")
    person = assignments.assign(pull.pk, actor=request.user, handle=handle, seen_head=head, enrol=True)
    return f"Added {person} to the roster as a reviewer, and assigned them to {pull}."


@form_action
def unassign(request: SignedInRequest, pull: PullRequest, head: str) -> str:
    handle = request.POST.get("handle", "")
    assignments.unassign(pull.pk, actor=request.user, handle=handle, seen_head=head)
    return f"{handle} is no longer assigned to {pull}."


@form_action
def review(request: SignedInRequest, pull: PullRequest, head: str) -> str:
    choice, body = request.POST.get("verdict"), request.POST.get("body", "")
    if choice == "ready":
        reviews.mark_ready(pull.pk, actor=request.user, seen_head=head, note=body)
        done = f"Marked {pull} ready for a committer."
    elif choice == "reply":
        reviews.comment(pull.pk, actor=request.user, seen_head=head, body=body)
        done = f"Replied on {pull}."
    elif choice in _VERDICTS:
        verdict = Review.Verdict(choice)
        reviews.review(pull.pk, actor=request.user, verdict=verdict, seen_head=head, body=body)
        done = _VERDICTS[verdict].format(pull)
    else:
        raise Invalid("Choose one of the buttons under your review.")
    stage = PullRequest.objects.get(pk=pull.pk).get_stage_display()
    return f"{done} Its stage is {'still' if stage == pull.get_stage_display() else 'now'} “{stage}”."


@form_action
def dismiss(request: SignedInRequest, pull: PullRequest, head: str) -> str:
    fingerprint, reason = request.POST.get("fingerprint", ""), request.POST.get("reason", "")
    findings.dismiss(pull.pk, actor=request.user, fingerprint=fingerprint, reason=reason, seen_head=head)
    return "Dismissed the finding. You can undo that under “Dismissed”."


@form_action
def restore(request: SignedInRequest, pull: PullRequest, head: str) -> str:
    findings.restore(
        pull.pk, actor=request.user, fingerprint=request.POST.get("fingerprint", ""), seen_head=head
    )
    return "The finding is open again."


@form_action
def analyse_again(request: SignedInRequest, pull: PullRequest, head: str) -> str:
    findings.analyse_again(pull.pk, actor=request.user)
    return f"Analysing {pull} again."
