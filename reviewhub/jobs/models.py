from datetime import timedelta
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone


class Lane(models.TextChoices):
    """A Celery queue with worker slots of its own, so that short work never waits behind long work."""

    QUICK = "quick"
    BULK = "bulk"
    MODEL = "model"
    SLACK = "slack"


# A site may use no model and no Slack, so their workers start with their first jobs.
STANDING_LANES = (Lane.QUICK, Lane.BULK)


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> Self:
        return self.exclude(state=Job.State.FAILED)

    def failed(self) -> Self:
        return self.filter(state=Job.State.FAILED)

    def due(self, lane: Lane) -> Self:
        """What a worker may start now, most urgent first."""
        now = timezone.now()
        occupied = Job.objects.exclude(group="").filter(
            Q(state=Job.State.RUNNING) | Q(state=Job.State.QUEUED, pauses_group=True, run_after__gt=now)
        )
        return (
            self.filter(lane=lane, state=Job.State.QUEUED, run_after__lte=now)
            .exclude(group__in=occupied.values("group"))
            .order_by("priority", "order", "run_after")
        )


class Job(models.Model):
    """One kind of work on one subject. The row is deleted when the work is done."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FAILED = "failed"

    kind = models.CharField(max_length=40)
    subject = models.BigIntegerField(help_text="The id that the handler is called with.")
    scope = models.CharField(max_length=100, blank=True, help_text="Lets a caller wait for related jobs.")
    lane = models.CharField(max_length=10, choices=Lane)
    priority = models.SmallIntegerField()
    order = models.FloatField(default=0, help_text="Within a priority, the lowest runs first.")
    group = models.CharField(max_length=100, blank=True, help_text="Jobs of one group run one at a time.")
    pauses_group = models.BooleanField(default=False, help_text="The whole group waits for run_after.")

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    run_after = models.DateTimeField(default=timezone.now)
    is_wanted = models.BooleanField(default=True, help_text="Asked for since it last started.")
    attempts = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=200, blank=True)
    lease = models.UUIDField(null=True, blank=True)
    lease_ends = models.DateTimeField(null=True, blank=True)
    error = models.TextField(blank=True)
    failed_at = models.DateTimeField(null=True, blank=True, help_text="When it was last given up.")

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["kind", "subject"], name="one_job_per_subject"),
            models.UniqueConstraint(
                fields=["group"],
                condition=Q(state="running") & ~Q(group=""),
                name="one_running_job_per_group",
            ),
        ]
        indexes = [models.Index(fields=["lane", "state", "priority", "order"], name="next_job")]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"


class HeartbeatQuerySet(models.QuerySet["Heartbeat"]):
    def alive(self) -> Self:
        return self.filter(seen_at__gt=timezone.now() - 3 * Heartbeat.INTERVAL)

    def cover_every_lane(self) -> bool:
        return set(STANDING_LANES) <= set(self.alive().values_list("duty", flat=True))

    def record(self, name: str, **facts: str) -> None:
        self.update_or_create(name=name, defaults={**facts, "seen_at": timezone.now()})


class Heartbeat(models.Model):
    """A worker or a scheduler saying that it is alive."""

    INTERVAL = timedelta(seconds=5)
    SCHEDULE = "schedule"

    name = models.CharField(max_length=200, unique=True)
    duty = models.CharField(max_length=10, help_text="A lane, or the schedule.")
    host = models.CharField(max_length=255)
    git_version = models.CharField(max_length=40, blank=True, help_text="Empty if it has no git.")
    seen_at = models.DateTimeField()

    objects = HeartbeatQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
