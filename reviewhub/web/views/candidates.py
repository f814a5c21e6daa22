from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from reviewers import identity
from reviewers.models import Person
from reviewhub.pulls.models import Repository
from reviewhub.web.lookups import SignedInRequest, get_repository
from reviewhub.web.nomination_forms import LookUpForm
from reviewhub.web.views.candidate_steps import committers_repository, page, visible_ids
from reviewhub.workflow.candidates import Candidacy
from reviewhub.workflow.policy import Policy

PAGE_SIZE = 50
MOST_ENDED = 10


@require_safe
@login_required
def candidates(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = get_repository(request, full_name)
    candidacy = Candidacy(repository.roster)
    if Policy.of(request.user, repository).why_not_nominate():
        return _progress(request, repository, candidacy, request.user)

    form = LookUpForm(request.GET if "who" in request.GET else None)
    wanted = form.cleaned_data["who"].removeprefix("@") if form.is_valid() else ""
    for person in Person.objects.called(wanted) if wanted else ():
        if candidacy.knows(person):
            return redirect("candidate", repository.full_name, person.pk)

    nominations = repository.roster.nominations.with_steps()
    standings = [candidacy.standing_of(each) for each in nominations.open()]
    committer = candidacy.members[request.user.pk]
    return page(
        request,
        repository,
        candidacy,
        "candidates",
        status=form.status,
        form=form,
        stranger=wanted,
        is_stranger_a_handle=identity.is_handle(wanted),
        open_nominations=[(standing, standing.awaits(committer)) for standing in standings],
        ended_nominations=nominations.ended()[:MOST_ENDED],
        nominated={standing.nomination.candidate_id for standing in standings},
        page=Paginator(candidacy.candidates(), PAGE_SIZE).get_page(request.GET.get("page")),
    )


@require_safe
@login_required
def candidate(request: SignedInRequest, full_name: str, person_id: int) -> HttpResponse:
    is_own = person_id == request.user.pk
    repository = get_repository(request, full_name) if is_own else committers_repository(request, full_name)
    person, candidacy = get_object_or_404(Person, pk=person_id), Candidacy(repository.roster)
    if not (is_own or candidacy.knows(person)):
        raise Http404
    return _progress(request, repository, candidacy, person)


def _progress(
    request: SignedInRequest, repository: Repository, candidacy: Candidacy, person: Person
) -> HttpResponse:
    record, visible = candidacy.record_of(person), visible_ids(request, repository)
    lists = {"reviewed": record.reviewed, "merged": record.merged, "uncounted": record.uncounted}
    first = "merged" if record.merged and not record.reviewed else "reviewed"
    chosen = request.GET["list"] if request.GET.get("list") in lists else first
    shown = [pull for pull in lists[chosen] if pull.repository_id in visible]
    is_for_committer = not Policy.of(request.user, repository).why_not_nominate()
    nominations = repository.roster.nominations.filter(candidate=person).with_steps()
    return page(
        request,
        repository,
        candidacy,
        "progress",
        person=person,
        role=candidacy.role_of(person),
        progress=candidacy.progress_of(record),
        uncounted=len(record.uncounted),
        chosen=chosen,
        unseen_pulls=len(lists[chosen]) - len(shown),
        page=Paginator(shown, PAGE_SIZE).get_page(request.GET.get("page")),
        why_not_candidate=candidacy.why_not_candidate(person),
        open_nomination=nominations.open().first() if is_for_committer else None,
        ended_nominations=nominations.ended() if is_for_committer else (),
    )
