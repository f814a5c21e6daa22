"""What the schedule starts. Importing this module also registers every job's handler."""

from reviewhub.jobs.celery import app
from reviewhub.jobs.kinds import RunAgain
from reviewhub.pipeline import (  # noqa: F401
    analyze,
    auto_assign,
    checkups,
    conflicts,
    duplicates,
    history,
    issue_advice,
    issues,
    pruning,
    readers,
    removal,
    roster_files,
    route,
    standards,
    uploads,
)
from reviewhub.pipeline.collisions import finding, moves  # noqa: F401
from reviewhub.pipeline.deliver import job, upkeep  # noqa: F401
from reviewhub.pipeline.model import jobs, unasked  # noqa: F401
from reviewhub.pipeline.slack import job as slack_job  # noqa: F401
from reviewhub.pipeline.sync import issue_job, refresh  # noqa: F401
from reviewhub.pipeline.sync import job as sync_job
from reviewhub.pulls import likenesses, readership, work
from reviewhub.pulls.models import Repository
from reviewhub.workflow import recounting
from reviewhub.workflow.slack import digests
from reviewhub.workflow.staging import restage_each

RESTAGING_BATCH = 25


@app.task(name="pipeline.start_due_syncs")
def start_due_syncs() -> None:
    sync_job.start_due_syncs()


@app.task(name="pipeline.check_due_readers")
def check_due_readers() -> None:
    readership.request_due_checks()


@app.task(name="pipeline.offer_to_models")
def offer_to_models() -> None:
    unasked.request_due_reviews()


@app.task(name="pipeline.queue_due_digests")
def queue_due_digests() -> None:
    digests.queue_due()


@app.task(name="pipeline.follow_the_clock")
def follow_the_clock() -> None:
    work.request_following_of_the_clock()
    likenesses.follow_the_clock()


@app.task(name="pipeline.keep_house")
def keep_house() -> None:
    work.request_checkups()
    pruning.start()


@work.RESTAGE.handles
@work.RESTAGE_BY_THE_CLOCK.handles
def restage_repository(repository_id: int) -> None:
    repository = Repository.objects.get(pk=repository_id)
    stale = repository.pulls.open().exclude(staged_epoch=repository.staging_epoch)
    restage_each(repository, stale.order_by("staged_epoch", "-updated_at")[:RESTAGING_BATCH])
    if stale.exists():
        raise RunAgain  # more urgent work shares the lane
    recounting.note_newcomers(repository)


@work.RECOUNT.handles
def recount_closed(repository_id: int) -> None:
    if recounting.recount_some(Repository.objects.get(pk=repository_id)):
        raise RunAgain
