from http import HTTPStatus

from django.conf import settings
from django.contrib import auth
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST, require_safe

from reviewers.models import Role
from reviewhub.accounts.models import SignInLink
from reviewhub.demo import cast
from reviewhub.pulls import readership
from reviewhub.web import github_sign_in
from reviewhub.web.forms import WelcomeForm, refusal_shown_on
from reviewhub.web.lookups import go_back, is_our_page
from reviewhub.workflow.actions.accounts import become_first_admin

_MAY_BECOME_ADMIN = "may_become_admin"


@require_safe
def sign_in(request: HttpRequest) -> HttpResponse:
    return github_sign_in.sign_in_page(request, _destination(request.GET.get("next", "")))


@require_POST
@never_cache
def leave_for_github(request: HttpRequest) -> HttpResponse:
    if not github_sign_in.is_set_up():
        raise Http404
    url = github_sign_in.begin(request, _destination(request.POST.get("next", "")))
    # No redirect: browsers hold a form's redirects to `form-action`, and GitHub may
    # pass the person on to a company's identity provider, which our policy cannot name.
    response = render(request, "accounts/leaving.html", {"url": url})
    response["Refresh"] = f"0; url={url}"
    return response


@require_GET
@never_cache
def return_from_github(request: HttpRequest) -> HttpResponse:
    if not github_sign_in.is_set_up():
        raise Http404
    return github_sign_in.finish(request)


@require_GET
@never_cache
def use_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = SignInLink.objects.redeem(secret)
    if link and link.person:
        auth.login(request, link.person)
        readership.request_check(link.person)
    elif link:
        request.session.cycle_key()
        request.session[_MAY_BECOME_ADMIN] = True
        return redirect("welcome")
    # Whoever is signed in already has no need of the link.
    if request.user.is_authenticated:
        return redirect("home")
    if request.session.get(_MAY_BECOME_ADMIN):
        return redirect("welcome")
    return github_sign_in.sign_in_page(request, "/", status=HTTPStatus.FORBIDDEN, link_is_spent=True)


@require_http_methods(["GET", "POST"])
def welcome(request: HttpRequest) -> HttpResponse:
    if not request.session.get(_MAY_BECOME_ADMIN):
        return redirect("home")
    form = WelcomeForm(request.POST or None)
    if form.is_valid():
        role = form.cleaned_data["role"]
        with refusal_shown_on(form, "handle"):
            person = become_first_admin(
                form.cleaned_data["handle"], Role(role) if role in Role.values else None
            )
            del request.session[_MAY_BECOME_ADMIN]
            auth.login(request, person)
            return redirect("home")
    return render(request, "accounts/welcome.html", {"form": form}, status=form.status)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("home")


@require_POST
def play_part(request: HttpRequest) -> HttpResponse:
    """Become one of the sample people. Outside the demo, this does not exist."""
    handle = request.POST.get("part")
    if not settings.DEMO or handle not in cast.Part.values:
        raise Http404
    if person := cast.person_playing(cast.Part(handle)):
        auth.login(request, person)
    return go_back(request)


def _destination(wanted: str) -> str:
    """Where to go once signed in: a page of ours, but none that is part of signing in."""
    return wanted if is_our_page(wanted) and not wanted.startswith(reverse("sign-in")) else "/"
