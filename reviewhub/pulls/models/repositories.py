from typing import Self

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.db.models import Exists, Q
from django.db.models.functions import Lower
from django.urls import reverse

from reviewers.models import Member, Person, Roster
from reviewhub.accounts.site import closed_by_an_admin
from reviewhub.pulls.models.readers import ReadAccess

Viewer = Person | AnonymousUser


class RepositoryQuerySet(models.QuerySet["Repository"]):
    def visible_to(self, viewer: Viewer) -> Self:
        if not isinstance(viewer, Person):
            public = self.filter(~Exists(closed_by_an_admin()), is_public=True)
            return public if settings.ANONYMOUS_READING else self.none()
        if viewer.is_admin:
            return self
        rosters = Member.objects.active().filter(person=viewer).values("roster")
        granted = ReadAccess.objects.granted().filter(person=viewer).values("repository")
        return self.filter(Q(is_public=True) | Q(roster__in=rosters) | Q(pk__in=granted))

    def locked(self, pk: int) -> "Repository":
        """The row, held until the transaction ends. A change to its settings starts here."""
        return self.select_for_update(no_key=True).get(pk=pk)

    def private_on_github(self) -> Self:
        return self.filter(source=Repository.Source.GITHUB, is_public=False).exclude(github_id=None)

    def named(self, full_name: str) -> "Repository | None":
        """By its name in any letter case, or else by the one it had before a rename."""
        if "\0" in full_name or len(full_name) > Repository.LONGEST_NAME:
            return None
        current = self.filter(full_name__iexact=full_name).first()
        return current or self.filter(former_name__iexact=full_name).exclude(former_name="").first()


class RepositoryManager(models.Manager["Repository"]):
    def get_queryset(self) -> models.QuerySet["Repository"]:
        return super().get_queryset().filter(is_removed=False)


class Repository(models.Model):
    class Source(models.TextChoices):
        GITHUB = "github", "GitHub"
        GIT = "git", "git"

    class CiTrigger(models.TextChoices):
        LABEL = "label", "Add a label"
        COMMENT = "comment", "Post an exact comment"
        DISPATCH = "dispatch", "Dispatch a workflow"
        RERUN = "rerun", "Re-run the head's workflows"
        APPROVE_RUN = "approve_run", "Approve a fork's waiting runs"

    class StatusReport(models.TextChoices):
        COMMENT = "comment", "One comment, edited in place"
        CHECK = "check", "One check run"

    LONGEST_NAME = 250

    full_name = models.CharField(max_length=LONGEST_NAME, help_text="owner/name")
    former_name = models.CharField(max_length=250, blank=True)
    source = models.CharField(max_length=10, choices=Source)
    location = models.TextField(help_text="The URL or folder that git reads.")
    github_id = models.BigIntegerField(null=True, blank=True, unique=True)
    default_branch = models.TextField(blank=True)
    is_public = models.BooleanField(default=False)
    is_removed = models.BooleanField(default=False, help_text="It is hidden while a job deletes its rows.")
    reads_reviews = models.BooleanField(default=False, help_text="The source gives reviews and checks.")
    default_branch_checks = models.JSONField(default=dict, blank=True, help_text="Each one's state, by name.")
    roster = models.ForeignKey(Roster, models.PROTECT, related_name="repositories")
    routing_epoch = models.PositiveIntegerField(default=1, help_text="Rises when all suggestions go stale.")
    staging_epoch = models.PositiveIntegerField(default=1, help_text="Rises when all stages go stale.")
    recounted_for = models.JSONField(
        default=list, blank=True, help_text="The members whose part in closed pull requests is counted."
    )
    workflow = models.JSONField(
        default=dict, blank=True, help_text="What its standards set of the turn rules."
    )
    areas_fingerprint = models.CharField(max_length=64, blank=True, help_text="Of the areas last adopted.")
    auto_assigns_since = models.DateTimeField(null=True, blank=True, help_text="Empty while that is off.")
    history_wanted_since = models.DateTimeField(
        null=True, blank=True, help_text="How far back an admin wants closed pull requests read."
    )

    # What ReviewHub may do on GitHub
    writes_since = models.DateTimeField(null=True, blank=True, help_text="Empty while writing is off.")
    ci_trigger = models.CharField(max_length=20, choices=CiTrigger, blank=True)
    ci_argument = models.CharField(
        max_length=200, blank=True, help_text="The label, comment or workflow file."
    )
    ci_input = models.CharField(max_length=100, blank=True, help_text="The input that takes the number.")
    ready_label = models.CharField(max_length=50, blank=True, help_text="Kept in step with the stage.")
    status_report = models.CharField(max_length=10, choices=StatusReport, blank=True)

    objects = RepositoryManager.from_queryset(RepositoryQuerySet)()

    class Meta:
        verbose_name_plural = "repositories"
        ordering = [Lower("full_name")]
        constraints = [models.UniqueConstraint(Lower("full_name"), name="one_repository_per_name")]

    def __str__(self) -> str:
        return self.full_name

    def get_absolute_url(self) -> str:
        return reverse("queue", args=[self.full_name])

    @property
    def is_on_github(self) -> bool:
        return self.source == self.Source.GITHUB

    @property
    def writes(self) -> bool:
        return self.writes_since is not None

    @property
    def job_scope(self) -> str:
        return f"repository:{self.pk}"


class SyncState(models.Model):
    """Where reading a repository has got to. It is saved after every page, so a pass can resume."""

    # So that reading further back delays no news for long, and leaves most of the rate limit.
    OLDER_PULLS_PER_PASS = 250

    repository = models.OneToOneField(Repository, models.CASCADE, primary_key=True, related_name="sync")
    started_at = models.DateTimeField(null=True, blank=True, help_text="Of the latest pass.")
    finished_at = models.DateTimeField(null=True, blank=True, help_text="Of the latest whole pass.")
    open_total = models.PositiveIntegerField(null=True, blank=True, help_text="As the source counts them.")
    error = models.TextField(blank=True)
    failed_at = models.DateTimeField(null=True, blank=True)
    paused_until = models.DateTimeField(null=True, blank=True, help_text="By a rate limit.")
    pauses_in_a_row = models.PositiveSmallIntegerField(default=0)
    history_since = models.DateTimeField(
        null=True, blank=True, help_text="All that ended after it are stored. Empty if all or none are."
    )
    has_older_pulls = models.BooleanField(
        null=True, blank=True, help_text="More can be read. Empty until closed ones have been read."
    )

    # GitHub
    steps = models.JSONField(default=list, blank=True, help_text="What remains of this pass.")
    cursor = models.TextField(blank=True)
    closed_cursor = models.TextField(blank=True, help_text="Kept between passes, to read further back.")
    read_in_step = models.PositiveIntegerField(default=0)
    page_size = models.PositiveSmallIntegerField(default=25)
    watermark = models.DateTimeField(null=True, blank=True, help_text="All changes before it are stored.")
    next_watermark = models.DateTimeField(null=True, blank=True)
    swept_at = models.DateTimeField(null=True, blank=True)
    unread_numbers = models.JSONField(default=list, blank=True, help_text="Pull requests to ask for again.")
    default_branch_summary = models.TextField(blank=True, help_text="Of its checks, when they were read.")

    # git
    has_merge_refs = models.BooleanField(default=False, help_text="Stays set when the last one goes.")

    def __str__(self) -> str:
        return f"Sync of {self.repository}"

    @property
    def owes_history(self) -> bool:
        """An admin wants it read further back than it is, and there is more to read."""
        wanted, reached = self.repository.history_wanted_since, self.history_since
        return bool(self.has_older_pulls and wanted and (reached is None or reached >= wanted))
