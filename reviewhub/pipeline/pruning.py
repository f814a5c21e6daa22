"""Deletes what is old and only took room. Events and people's decisions are never among it."""

from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from reviewhub.analysis.report import FindingSource
from reviewhub.jobs.kinds import RunAgain
from reviewhub.jobs.models import Job
from reviewhub.jobs.pacing import with_gaps
from reviewhub.pipeline.slack.job import forget_old_messages
from reviewhub.pulls import following, model_ledger, work
from reviewhub.pulls.models import (
    ChangedFile,
    Comparison,
    Delivery,
    Finding,
    FormerFinding,
    PullRequest,
    Revision,
    StoredOutline,
    Upload,
    Write,
)

BATCH = 50  # Pull requests in one run, so that other work gets its turn.

_TOUCHED_BY_NOBODY = Q(vouched_by=None, fixed_by=None, dismissal=None) & ~Q(source=FindingSource.REVIEWER)


def horizon() -> datetime:
    return timezone.now() - timedelta(days=settings.KEEP_DAYS)


def start() -> None:
    work.request_pruning()
    Job.objects.failed().filter(failed_at__lt=horizon()).delete()
    Upload.objects.expired().delete()
    SessionStore.clear_expired()
    model_ledger.forget_old_replies()
    forget_old_messages()


@work.PRUNE.handles
def prune(repository_id: int) -> None:
    _settled_deliveries().filter(issue__repository=repository_id).delete()
    having = (_old_revisions(), _settled_deliveries(), _settled_writes())
    due = {
        pull_id
        for rows in having
        for pull_id in rows.filter(pull__repository=repository_id).values_list("pull", flat=True)[:BATCH]
    }
    for pull_id in with_gaps(due):
        with transaction.atomic():
            pull = PullRequest.objects.locked(pull_id)
            _prune_analyses(pull)
            _prune_deliveries(pull)
    if due:
        raise RunAgain


def _old_revisions() -> QuerySet[Revision]:
    """An open pull request keeps its head, and the analysis that the next one will be set against."""
    is_read = Q(is_pruned=False) & ~Q(base="")
    has_ended = ~Q(pull__state=PullRequest.State.OPEN) & Q(pull__closed_at__lt=horizon())
    is_replaced = Q(analysed_at__lt=horizon(), pull__revision__previous__analysed_at__gt=F("analysed_at"))
    return Revision.objects.filter(is_read, has_ended | (is_replaced & ~Q(pull__revision=F("pk"))))


def _settled_deliveries() -> QuerySet[Delivery]:
    """One that never reached GitHub stays, as it tells what is true only here."""
    is_old = Q(event__at__lt=horizon()) & ~Q(sent_at__gte=horizon())
    return Delivery.objects.filter(is_old, state=Delivery.State.SENT)


def _settled_writes() -> QuerySet[Write]:
    return Write.objects.filter(delivery=None, is_made=True, tried_at__lt=horizon())


def _prune_analyses(pull: PullRequest) -> None:
    """The last analysis keeps its findings and its list of files, for the record."""
    old = set(_old_revisions().filter(pull=pull).values_list("pk", flat=True))
    last = following.last_analysed(pull)
    earlier = old - {pull.revision_id, last and last.pk}
    ChangedFile.objects.filter(revision__in=earlier).delete()
    ChangedFile.objects.filter(revision__in=old).update(patch="", patch_size=0)
    Comparison.objects.filter(revision__in=old).delete()
    StoredOutline.objects.filter(revision__in=old).delete()
    Finding.objects.filter(_TOUCHED_BY_NOBODY, revision__in=earlier).delete()
    FormerFinding.objects.filter(revision__in=earlier).exclude(source=FindingSource.REVIEWER).delete()
    Revision.objects.filter(pk__in=old).update(is_pruned=True)


def _prune_deliveries(pull: PullRequest) -> None:
    deliveries = _settled_deliveries().filter(pull=pull)
    writes = pull.writes.filter(Q(delivery__in=deliveries) | Q(pk__in=_settled_writes()))
    # Or the next reading of its timeline would take our own writes for news.
    pull.past_echoes += writes.exclude(echo_id="").values_list("echo_id", flat=True)
    pull.save(update_fields=["past_echoes"])
    writes.delete()
    deliveries.delete()
