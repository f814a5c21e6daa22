"""Finds what a URL names, and only if the viewer may see it."""

from django.http import Http404, HttpRequest, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme

from reviewers.models import Person
from reviewhub.pulls import queue
from reviewhub.pulls.models import PullRequest, Repository


class SignedInRequest(HttpRequest):
    user: Person


def get_repository(request: HttpRequest, full_name: str) -> Repository:
    visible = Repository.objects.visible_to(request.user).select_related("roster")
    if repository := visible.named(full_name):
        return repository
    raise Http404


def get_pull(request: HttpRequest, full_name: str, number: int) -> PullRequest:
    pulls = PullRequest.objects.filter(repository=get_repository(request, full_name))
    return get_object_or_404(
        queue.with_people(pulls).select_related("repository__roster", "revision", "upkeep"), number=number
    )


def go_back(request: HttpRequest, default: str = "home") -> HttpResponseRedirect:
    """To the page of ours that the form names in `next`."""
    target = request.POST.get("next", "")
    return HttpResponseRedirect(target) if is_our_page(target) else redirect(default, permanent=False)


def is_our_page(address: str) -> bool:
    return address.startswith("/") and url_has_allowed_host_and_scheme(address, allowed_hosts=None)
