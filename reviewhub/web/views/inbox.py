from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from reviewers.models import Person
from reviewhub.pulls.models import PullRequest, Repository
from reviewhub.pulls.piles import Pile
from reviewhub.web.forms import AuthorForm
from reviewhub.web.inbox_page import SNOOZE_DAYS, InboxPage
from reviewhub.workflow.candidates import nominations_awaiting
from reviewhub.workflow.inbox import authors_sections, sections_for
from reviewhub.workflow.issue_questions import questions_for
from reviewhub.workflow.matches import why_not_find


@require_safe
def inbox(request: HttpRequest) -> HttpResponse:
    person = request.user
    if not isinstance(person, Person):
        return redirect("find-author")
    repositories = Repository.objects.visible_to(person)
    focus = next((pile for pile in Pile if pile == request.GET.get("section")), None)
    context = {
        "inbox": InboxPage(
            person, sections_for(person, person, in_full=[focus] if focus else []), is_personal=True
        ),
        "focus": focus,
        "back_to": reverse("inbox", query={"section": focus} if focus else None),
        "issue_questions": questions_for(person),
        "may_find": not why_not_find(person),
        "nominations": nominations_awaiting(person),
        "snooze_days": SNOOZE_DAYS,
        "just_snoozed": _just_snoozed(request, person),
        # An inbox that is empty for lack of news must not read as "all caught up".
        "unread": repositories.exclude(sync__error="", sync__finished_at__isnull=False).select_related(
            "sync"
        ),
    }
    return render(request, "inbox/page.html", context)


@require_safe
def find_author(request: HttpRequest) -> HttpResponse:
    form = AuthorForm(request.GET if "handle" in request.GET else None)
    if form.is_valid():
        return redirect("author", form.cleaned_data["handle"])
    return render(request, "inbox/find_author.html", {"form": form}, status=form.status)


@require_safe
def author(request: HttpRequest, handle: str) -> HttpResponse:
    """A stranger and someone with only private work get the same page, so it tells nothing of either."""
    person = Person.objects.called(handle).first()
    page = person and InboxPage(person, authors_sections(person, request.user), is_personal=False)
    return render(request, "inbox/author.html", {"inbox": page, "handle": handle})


def _just_snoozed(request: HttpRequest, person: Person) -> PullRequest | None:
    pull_id = request.GET.get("snoozed", "")
    if not pull_id.isdecimal() or len(pull_id) > 18:
        return None
    pulls = PullRequest.objects.filter(repository__in=Repository.objects.visible_to(person))
    return pulls.filter(pk=int(pull_id), snoozes__person=person).first()
