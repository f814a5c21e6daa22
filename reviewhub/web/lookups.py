"""Finds what a URL names, and only if the viewer may see it."""

from collections.abc import Callable

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme

from reviewers.models import Person
from reviewhub.pulls import issue_queue, queue
from reviewhub.pulls.models import Issue, PullRequest, Repository
from reviewhub.workflow.policy import Policy, why_not_administer


class SignedInRequest(HttpRequest):
    user: Person


def get_repository(request: HttpRequest, full_name: str) -> Repository:
    visible = Repository.objects.visible_to(request.user).select_related("roster")
    if repository := visible.named(full_name):
        return repository
    raise Http404


def get_repository_for(
    request: HttpRequest, full_name: str, why_not: Callable[[Policy], str | None]
) -> Repository:
    """Refuses, with the policy's reason, a viewer who sees it but may not do this there."""
    repository = get_repository(request, full_name)
    if reason := why_not(Policy.of(request.user, repository)):
        raise PermissionDenied(reason)
    return repository


def administered_repository(request: HttpRequest, full_name: str) -> Repository:
    return get_repository_for(request, full_name, Policy.why_not_change_settings)


def require_admin(request: HttpRequest) -> None:
    if reason := why_not_administer(request.user):
        raise PermissionDenied(reason)


def get_pull(request: HttpRequest, full_name: str, number: int) -> PullRequest:
    pulls = queue.with_people(get_repository(request, full_name).pulls.all())
    return get_object_or_404(pulls.select_related("revision__model_review", "upkeep"), number=number)


def get_issue(request: HttpRequest, full_name: str, number: int) -> Issue:
    issues = Issue.objects.present().filter(repository=get_repository(request, full_name))
    return get_object_or_404(
        issue_queue.with_advice(issues).select_related("repository__roster"), number=number
    )


def go_back(request: HttpRequest, default: str = "home") -> HttpResponseRedirect:
    """To the page of ours that the form names in `next`."""
    target = request.POST.get("next", "")
    return HttpResponseRedirect(target) if is_our_page(target) else redirect(default, permanent=False)


def is_our_page(address: str) -> bool:
    return address.startswith("/") and url_has_allowed_host_and_scheme(address, allowed_hosts=None)
