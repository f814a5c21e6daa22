"""What the roster's pages share."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from reviewhub.pulls.models import Repository
from reviewhub.web.forms import Form
from reviewhub.web.lookups import get_repository_for
from reviewhub.workflow.policy import Policy


def managed_repository(request: HttpRequest, full_name: str) -> Repository:
    return get_repository_for(request, full_name, Policy.why_not_manage_roster)


def form_page(
    request: HttpRequest, repository: Repository, form: Form, title: str, button: str, **more: object
) -> HttpResponse:
    context = {"repository": repository, "form": form, "title": title, "button": button, **more}
    return render(request, "roster/form.html", context, status=form.status)
