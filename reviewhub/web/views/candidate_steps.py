"""What the pages about becoming a reviewer share."""

from django.http import HttpResponse
from django.shortcuts import render

from reviewhub.pulls.models import Repository
from reviewhub.web.lookups import SignedInRequest, get_repository_for
from reviewhub.workflow.candidates import Candidacy
from reviewhub.workflow.policy import Policy


def committers_repository(request: SignedInRequest, full_name: str) -> Repository:
    """Called before anything else is looked up, so that a refusal tells nothing of what exists."""
    return get_repository_for(request, full_name, Policy.why_not_nominate)


def visible_ids(request: SignedInRequest, repository: Repository) -> set[int]:
    """Of the repositories that share its roster."""
    sharing = Repository.objects.visible_to(request.user).filter(roster=repository.roster_id)
    return set(sharing.values_list("pk", flat=True))


def page(
    request: SignedInRequest,
    repository: Repository,
    candidacy: Candidacy,
    template: str,
    *,
    status: int = 200,
    **more: object,
) -> HttpResponse:
    """With the rule, and how far back each repository's history reaches."""
    policy, visible = Policy.of(request.user, repository), visible_ids(request, repository)
    reaches = [reach for reach in candidacy.reaches if reach.repository.pk in visible]
    context = {
        "repository": repository,
        "rule": candidacy.rule,
        "reaches": reaches,
        "unseen_repositories": len(candidacy.reaches) - len(reaches),
        "is_unread": any(reach.is_unread for reach in candidacy.reaches),
        "is_reading": any(reach.sync.owes_history for reach in reaches),
        "may_nominate": not policy.why_not_nominate(),
        "may_set_rule": not policy.why_not_manage_roster(),
        "may_read_further": not policy.why_not_change_settings(),
    }
    return render(request, f"nominations/{template}.html", context | more, status=status)
