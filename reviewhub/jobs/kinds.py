"""How the rest of the program declares work, asks for it and handles it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from reviewhub.jobs.celery import app
from reviewhub.jobs.models import Job, Lane

logger = logging.getLogger(__name__)

Handler = Callable[[int], None]
GiveUpHandler = Callable[[int, str], None]

KINDS: dict[str, "JobKind"] = {}


class RunAgain(Exception):
    """Raised by a handler that has more to do, now or later. It is no failure, and frees the worker."""

    def __init__(self, at: datetime | None = None, *, pause_group: bool = False) -> None:
        self.at = at or timezone.now()
        self.pause_group = pause_group


class JobFailed(Exception):
    """Raised by a handler for a failure that it foresaw. The message is written for people."""

    def __init__(self, reason: str, *, is_permanent: bool = False) -> None:
        super().__init__(reason)
        self.is_permanent = is_permanent


@dataclass
class JobKind:
    """A kind of work. Its handler must be safe to run twice: a crash can come after the last write."""

    name: str
    lane: Lane
    priority: int = 0
    max_attempts: int = 4
    handler: Handler = field(init=False, repr=False)
    give_up_handler: GiveUpHandler | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        KINDS[self.name] = self

    def handles(self, handler: Handler) -> Handler:
        self.handler = handler
        return handler

    def on_give_up(self, handler: GiveUpHandler) -> GiveUpHandler:
        self.give_up_handler = handler
        return handler

    @transaction.atomic
    def enqueue(
        self, subject: int, *, scope: str = "", group: str = "", order: float = 0, delay: float = 0
    ) -> None:
        """Ask for one more run. Requests for a subject that is already waiting are one request."""
        fresh = {
            "state": Job.State.QUEUED,
            "attempts": 0,
            "run_after": timezone.now() + timedelta(seconds=delay),
        }
        job, is_new = Job.objects.select_for_update().get_or_create(
            kind=self.name,
            subject=subject,
            defaults={
                "lane": self.lane,
                "priority": self.priority,
                "scope": scope,
                "group": group,
                "order": order,
                **fresh,
            },
        )
        is_revived = job.state == Job.State.FAILED
        if not is_new:
            Job.objects.filter(pk=job.pk).update(is_wanted=True, order=order, **(fresh if is_revived else {}))
        if (is_new or is_revived) and not delay:
            transaction.on_commit(partial(wake, self.lane))


def wake(lane: Lane) -> None:
    """Tell a worker to look for a job. If the message is lost, the sweep sends another."""
    try:
        app.send_task("jobs.work", args=[lane.value], queue=lane.value, ignore_result=True)
    except (OperationalError, OSError) as error:
        logger.warning("The broker is not answering, so jobs wait in the database: %s", error)
