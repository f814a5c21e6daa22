import re

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from reviewers.models import Person
from reviewhub.accounts.site import allows_anonymous_reading
from reviewhub.addresses import public_url
from reviewhub.web.forms import reported
from reviewhub.web.lookups import SignedInRequest, require_admin
from reviewhub.workflow.actions import site
from reviewhub.workflow.policy import why_not_change_site


@require_safe
@login_required
def access(request: SignedInRequest) -> HttpResponse:
    require_admin(request)
    return _page(request)


@require_POST
@login_required
def set_admin(request: SignedInRequest) -> HttpResponse:
    require_admin(request)
    with reported(request):
        person = site.set_admin(_whom(request), _is_on(request), actor=request.user)
        messages.success(request, f"{person} is {'an' if _is_on(request) else 'no longer an'} admin.")
        if person == request.user and not _is_on(request):
            return redirect("home")
    return redirect("access")


@require_POST
@login_required
def set_machine_user(request: SignedInRequest) -> HttpResponse:
    require_admin(request)
    with reported(request):
        person = site.set_machine_user(_whom(request), _is_on(request), actor=request.user)
        messages.success(request, f"{person} {'counts' if _is_on(request) else 'no longer counts'} as a bot.")
    return redirect("access")


@require_POST
@login_required
def set_anonymous_reading(request: SignedInRequest) -> HttpResponse:
    require_admin(request)
    with reported(request, "Saved."):
        site.set_anonymous_reading(_is_on(request), actor=request.user)
    return redirect("access")


@require_POST
@login_required
@never_cache
def invite(request: SignedInRequest) -> HttpResponse:
    require_admin(request)
    with reported(request):
        secret = site.invite(handle := request.POST.get("handle", ""), actor=request.user)
        # Shown in this reply: to survive a redirect, it would have to be stored.
        return _page(request, invited=handle, link=public_url(request, reverse("use-link", args=[secret])))
    return redirect("access")


def _whom(request: SignedInRequest) -> Person | str:
    """Someone who is listed goes by id, since their handle may have passed to another account."""
    if re.fullmatch(r"[0-9]{1,18}", listed := request.POST.get("person", "")):
        return get_object_or_404(Person, pk=listed)
    return request.POST.get("handle", "")


def _is_on(request: SignedInRequest) -> bool:
    return request.POST.get("switch") == "on"


def _page(request: SignedInRequest, **more: str) -> HttpResponse:
    context = {
        "admins": Person.objects.filter(is_admin=True).order_by("handle"),
        "machine_users": Person.objects.filter(is_machine_user=True).order_by("handle"),
        "machine_users_of_environment": sorted(settings.MACHINE_USERS),
        "is_open": allows_anonymous_reading(),
        "is_closed_by_environment": not settings.ANONYMOUS_READING,
        "why_not": why_not_change_site(request.user),
    }
    return render(request, "admin/access.html", context | more)
