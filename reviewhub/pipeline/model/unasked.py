"""Finds the pull requests that a model is to read because of their stage."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from reviewhub.jobs.models import Job
from reviewhub.pulls import work
from reviewhub.pulls.models import Analysis, ModelSetup, PullRequest
from reviewhub.workflow.actions import model_reviews

SHARE_OF_BUDGET = 0.8  # The rest is kept for people's requests.
AT_ONCE = 3  # A backlog is taken a few at a time, so that a pause or a spent budget stops it soon.


def request_due_reviews() -> None:
    for setup in ModelSetup.objects.exclude(paused_until__gt=timezone.now()).select_related("repository"):
        if setup.stages and setup.tokens_today < SHARE_OF_BUDGET * setup.daily_tokens:
            for pull_id in _next_due(setup):
                with transaction.atomic():
                    pull = PullRequest.objects.locked(pull_id)
                    if pull.is_analysed:
                        model_reviews.queue(pull, is_awaited=False)


def _next_due(setup: ModelSetup) -> list[int]:
    pulls = setup.repository.pulls.open()
    jobs = Job.objects.unfinished().filter(kind=work.ASK_MODEL.name, subject__in=pulls.values("pk"))
    due = pulls.filter(
        Q(revision__model_review=None) | Q(revision__model_review__retry_at__lte=timezone.now()),
        stage__in=setup.stages,
        analysis__in=(Analysis.DONE, Analysis.PARTIAL),
    )
    return list(due.order_by("-updated_at").values_list("pk", flat=True)[: max(AT_ONCE - jobs.count(), 0)])
