"""Finds conflicts with the base branch by trial merges, where the source does not tell of them."""

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery, TextField
from django.db.models.functions import Concat

from reviewhub.git import merges
from reviewhub.git.command import GitError
from reviewhub.git.mirror import Mirror
from reviewhub.jobs.kinds import RunAgain
from reviewhub.pipeline import access
from reviewhub.pulls import work
from reviewhub.pulls.models import Analysis, PullRequest, Repository, Stage
from reviewhub.workflow.staging import restage

BATCH = 50


@work.FIND_CONFLICTS.handles
def find_conflicts(repository_id: int) -> None:
    repository = Repository.objects.get(pk=repository_id)
    untried = list(_untried(repository).values_list("pk", "tip", "head")[:BATCH])  # type: ignore[misc]
    with access.working_on(repository) as mirror:
        for pull_id, tip, head in untried:
            _store(pull_id, tip, head, _try_merge(mirror, tip, head))
    if len(untried) == BATCH:
        raise RunAgain


def _untried(repository: Repository) -> QuerySet[PullRequest]:
    pulls = repository.pulls.open().filter(analysis__in=[Analysis.DONE, Analysis.PARTIAL])
    if repository.reads_reviews:
        # With thousands open, GitHub is often slow to say. Only those near the merge cannot wait.
        pulls = pulls.filter(has_conflict=None, stage__in=[Stage.READY_FOR_COMMITTER, Stage.APPROVED])
    tip = Subquery(repository.base_branches.filter(name=OuterRef("base_branch")).values("tip"))
    tried = Concat(F("tip"), F("head"), output_field=TextField())
    with_tip = pulls.annotate(tip=tip).filter(tip__isnull=False)
    return with_tip.exclude(last_trial_merge=tried).order_by("-updated_at")


def _try_merge(mirror: Mirror, tip: str, head: str) -> bool | None:
    try:
        return merges.conflicts(mirror.repo, tip, head)
    except GitError:
        # This worker's mirror may not have them yet.
        if not (mirror.fetch_commit(tip) and mirror.fetch_commit(head) and mirror.repo.merge_base(tip, head)):
            return None
    return merges.conflicts(mirror.repo, tip, head)


@transaction.atomic
def _store(pull_id: int, tip: str, head: str, has_conflict: bool | None) -> None:
    pull = PullRequest.objects.locked(pull_id)
    pull.last_trial_merge = tip + head
    is_news = pull.head == head and has_conflict not in (None, pull.has_conflict)
    if is_news:
        pull.note_conflict(has_conflict)
    pull.save(update_fields=["last_trial_merge", *pull.CONFLICT_FIELDS])
    if is_news:
        restage(pull)
