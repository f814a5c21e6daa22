from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from reviewers.models import Person
from reviewhub.pipeline import access
from reviewhub.pipeline.sources import add_repository
from reviewhub.pulls import work
from reviewhub.pulls.models import PullRequest, Repository, Stage
from reviewhub.pulls.progress import Progress
from reviewhub.web.forms import SourceForm, refusal_shown_on
from reviewhub.web.lookups import SignedInRequest, get_repository, get_repository_for, go_back
from reviewhub.workflow.inbox import has_inbox
from reviewhub.workflow.policy import Policy, why_not_add_repository


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    person = request.user
    if isinstance(person, Person) and has_inbox(person) and not _is_first_run(person):
        return redirect("inbox")
    return queues(request)


def _is_first_run(person: Person) -> bool:
    """The only repository is new. Its queue shows it filling, where an inbox would be empty."""
    first, *others = Repository.objects.visible_to(person)[:2]
    if others:
        return False
    progress = Progress.of(first)
    return progress.is_first_sync or (progress.is_filling and first.roster.is_provisional)


@require_safe
def queues(request: HttpRequest) -> HttpResponse:
    repositories = list(Repository.objects.visible_to(request.user)[:2])
    if len(repositories) == 1:
        return redirect(repositories[0])
    if not repositories and not why_not_add_repository(request.user):
        return redirect("add-repository")
    return listing(request)


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    repositories = Repository.objects.visible_to(request.user).annotate(
        open_count=Count("pulls", filter=Q(pulls__state=PullRequest.State.OPEN)),
        unreviewed_count=Count("pulls", filter=Q(pulls__stage=Stage.NEEDS_REVIEWER)),
        ready_count=Count("pulls", filter=Q(pulls__stage=Stage.READY_FOR_COMMITTER)),
    )
    context = {
        "repositories": repositories.order_by("full_name"),
        "may_add": not why_not_add_repository(request.user),
    }
    return render(request, "repositories/list.html", context)


@require_safe
def overview(request: HttpRequest, full_name: str) -> HttpResponse:
    return redirect(get_repository(request, full_name))


@require_http_methods(["GET", "POST"])
@login_required
def add(request: SignedInRequest) -> HttpResponse:
    if reason := why_not_add_repository(request.user):
        raise PermissionDenied(reason)
    form = SourceForm(request.POST or None)
    if form.is_valid():
        source, name = form.cleaned_data["source"], form.cleaned_data["name"]
        with refusal_shown_on(form, "source"):
            # The one request that waits on the network: a typing mistake is best caught in the form.
            return redirect(add_repository(source, actor=request.user, name=name))
    context = {"form": form, "has_credential": access.has_credential()}
    return render(request, "repositories/add.html", context, status=form.status)


@require_POST
@login_required
def sync_now(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = get_repository_for(request, full_name, Policy.why_not_triage)
    work.request_sync(repository)
    if (progress := Progress.of(repository)).paused_until:
        messages.warning(request, f"Nothing can be read yet. {progress}.")
    else:
        messages.success(request, f"Reading {repository} again.")
    return go_back(request, repository.get_absolute_url())
