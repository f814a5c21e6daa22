"""The job that keeps advice on open issues fresh. Each run does one batch."""

import hashlib

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from reviewers.models import Area
from reviewhub.jobs.kinds import RunAgain
from reviewhub.jobs.pacing import with_gaps
from reviewhub.pipeline.issue_advisor import IssueAdvisor
from reviewhub.pulls import issue_index, work
from reviewhub.pulls.models import (
    Issue,
    IssueSync,
    LabelSuggestion,
    LikelyOriginal,
    PersonSuggestion,
    Repository,
)

BATCH = 100


@work.ADVISE_ON_ISSUES.handles
def advise_on_issues(repository_id: int) -> None:
    repository = Repository.objects.select_related("roster").get(pk=repository_id)
    unindexed = repository.issues.filter(needs_indexing=True)
    for issue_id in with_gaps(_batch_of(unindexed.order_by("number"))):
        _index(issue_id)
    if unindexed.exists():
        raise RunAgain  # any of them may be the original of another
    _withdraw_outdated(repository)

    basis = _basis_of(repository)
    stale = repository.issues.open().filter(Q(needs_advice=True) | ~Q(advice_basis=basis))
    if not stale.exists():
        return
    advisor = IssueAdvisor(repository)
    for issue_id in _batch_of(stale.order_by("-needs_advice", "-number")):
        _advise(issue_id, advisor, basis)
    if stale.exists():
        raise RunAgain


def _batch_of(issues: QuerySet[Issue]) -> list[int]:
    return list(issues.values_list("pk", flat=True)[:BATCH])


@transaction.atomic
def _index(issue_id: int) -> None:
    issue = Issue.objects.locked(issue_id)
    issue_index.put(issue)
    issue.needs_indexing = False
    issue.save(update_fields=["needs_indexing"])
    Issue.objects.filter(likely_originals__original=issue).update(needs_advice=True)


def _advise(issue_id: int, advisor: IssueAdvisor, basis: str) -> None:
    """The thinking holds no lock, so clicks do not wait for it. A change meanwhile asks for advice anew."""
    Issue.objects.filter(pk=issue_id).update(needs_advice=False, advice_basis="")
    conclusions = advisor.advise(Issue.objects.select_related("author").get(pk=issue_id))
    with transaction.atomic():
        if (issue := Issue.objects.locked(issue_id)).is_open:
            conclusions.replace_those_of(issue)
            issue.advised_at, issue.advice_basis = timezone.now(), basis
            issue.save(update_fields=["advised_at", "advice_basis"])
    # An edit, or the order of reading, can make it the original of one that has had its advice.
    Issue.objects.open().filter(pk__in=conclusions.repeats, likely_originals=None).update(needs_advice=True)


def _withdraw_outdated(repository: Repository) -> None:
    """A closed issue keeps only its areas, and one closed as a duplicate is nobody's original."""
    with transaction.atomic():
        closed = repository.issues.filter(state=Issue.State.CLOSED).exclude(advice_basis="")
        for model in (LabelSuggestion, PersonSuggestion, LikelyOriginal):
            model.objects.filter(issue__in=closed).delete()
        closed.update(advice_basis="")
    repeats = repository.issues.filter(
        likely_originals__original__closing_reason=Issue.ClosingReason.DUPLICATE
    )
    repeats.update(needs_advice=True)


def _basis_of(repository: Repository) -> str:
    """A digest of what all advice rests on. History and other issues drift, so the day stands for them."""
    roster, today = repository.roster, timezone.localdate()
    members = roster.members.active().order_by("pk", "areas", "owned_areas")
    branch = repository.base_branches.filter(name=repository.default_branch)
    facts = (
        today,
        list(roster.areas.order_by("pk").values_list("pk", "name", *Area.LISTS)),
        list(members.values_list("person", "role", "accepts_suggestions", "areas", "owned_areas")),
        sorted(roster.away_until(today)),
        list(branch.values_list("code_owners")),
        list(repository.labels.values_list("pk")),
        (repository.workflow, repository.ready_label, repository.ci_argument),
        list(IssueSync.objects.filter(repository=repository).values_list("first_read_at")),
    )
    return hashlib.sha256(repr(facts).encode()).hexdigest()
