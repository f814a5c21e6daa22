"""Reads the standards that a repository commits, and brings everything into line with those in force."""

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from reviewers import given_areas
from reviewhub.analysis.fingerprints import digest
from reviewhub.analysis.standards import BadStandards, Standards, parse_standards, read_from_tree
from reviewhub.git.repo import Repo
from reviewhub.jobs.pacing import with_gaps
from reviewhub.pulls import analyses, outcomes, work
from reviewhub.pulls.models import Analysis, CommittedStandards, PullRequest, Repository
from reviewhub.pulls.standards import in_force


def read_branch(repository: Repository, repo: Repo, branch: str, tip: str | None) -> None:
    """Call it only after a fetch, since an older tip would bring older standards back."""
    if tip is None:
        repository.committed_standards.filter(branch=branch).delete()
    else:
        repository.committed_standards.update_or_create(branch=branch, defaults=_read(repo, tip))


def read_branch_once(repository: Repository, repo: Repo, branch: str, tip: str) -> None:
    """For an analysis that comes before the first `read_branch`."""
    if not CommittedStandards.objects.filter(repository=repository, branch=branch).exists():
        repository.committed_standards.get_or_create(branch=branch, defaults=_read(repo, tip))


def _read(repo: Repo, tip: str) -> dict[str, str]:
    try:
        text = read_from_tree(repo, tip, settings.LIMITS) or ""
        parse_standards(text)
    except BadStandards as mistake:
        return {"mistake": str(mistake)}  # The last valid text stays.
    return {"text": text, "mistake": ""}


@work.ADOPT_STANDARDS.handles
def adopt(repository_id: int) -> None:
    """An analysis that is under way is not seen here. It looks again by itself when it ends."""
    repository = Repository.objects.select_related("roster").get(pk=repository_id)
    _adopt_conventions(repository, in_force(repository, repository.default_branch).standards)
    analysed = repository.pulls.open().filter(analysis__in=[Analysis.DONE, Analysis.PARTIAL])
    for branch in set(analysed.values_list("base_branch", flat=True)):
        is_current = Q(revision__standards_fingerprint=in_force(repository, branch).standards.fingerprint)
        outdated = analysed.filter(~is_current, base_branch=branch).only("repository", "updated_at")
        for pull in with_gaps(outdated):
            work.request_analysis(pull)
    for pull_id in with_gaps(outcomes.behind_switches(repository).values_list("pk", flat=True)):
        with transaction.atomic():
            analyses.summarise(PullRequest.objects.locked(pull_id))


@transaction.atomic
def _adopt_conventions(repository: Repository, standards: Standards) -> None:
    """Areas and workflow hold for the whole repository, so they come from its default branch."""
    workflow = standards.workflow.model_dump(mode="json", exclude_none=True)
    if workflow != repository.workflow:
        Repository.objects.filter(pk=repository.pk).update(workflow=workflow)
        work.request_restaging(repository)

    areas = {
        name: area.model_dump(mode="json", exclude={"enabled"}) for name, area in standards.areas.items()
    }
    if (fingerprint := digest(areas) if areas else "") != repository.areas_fingerprint:
        given_areas.adopt(repository.roster, areas, giver=str(repository.pk))
        Repository.objects.filter(pk=repository.pk).update(areas_fingerprint=fingerprint)
        for affected in repository.roster.repositories.all():
            work.request_routing_of_all(affected)
