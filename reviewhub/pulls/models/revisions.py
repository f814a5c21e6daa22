from functools import cached_property
from typing import Self

from django.db import models

from reviewhub.git.diff import FileStatus
from reviewhub.pulls.models.pull_requests import Analysis, PullRequest


class RevisionQuerySet(models.QuerySet["Revision"]):
    def current(self) -> Self:
        return self.filter(pull__revision=models.F("pk"))


class Revision(models.Model):
    """One head of a pull request, set against one base branch."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="revisions")
    head = models.CharField(max_length=64)
    base_branch = models.TextField()
    base = models.CharField(max_length=64, blank=True, help_text="The merge base, once it is known.")
    exact_fingerprint = models.CharField(max_length=64, blank=True)
    changed_lines_fingerprint = models.CharField(max_length=64, blank=True)

    analysis = models.CharField(max_length=10, choices=Analysis, default=Analysis.PENDING)
    analysed_at = models.DateTimeField(null=True, blank=True)
    previous = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="+", help_text="Analysed before it."
    )
    since = models.CharField(max_length=64, blank=True, help_text="The head of `previous`.")
    renamed = models.JSONField(default=list, blank=True, help_text="Since then: old and new names.")
    standards_source = models.TextField(blank=True, help_text="Where they came from, in words.")
    standards_fingerprint = models.CharField(max_length=64, blank=True)
    description_fingerprint = models.CharField(max_length=64, blank=True)
    searches = models.JSONField(default=dict, blank=True, help_text="By rule, what it looked for and where.")
    rules_run = models.JSONField(default=list, blank=True)
    rules_failed = models.JSONField(default=list, blank=True)
    not_checked = models.JSONField(default=list, blank=True)
    unread_paths = models.JSONField(default=list, blank=True)
    left_out_paths = models.JSONField(default=list, blank=True)
    open_questions = models.JSONField(default=list, blank=True)
    commands = models.JSONField(default=list, blank=True)
    error = models.TextField(blank=True)
    failures = models.PositiveSmallIntegerField(default=0)
    is_pruned = models.BooleanField(default=False, help_text="Its diff is no longer stored.")

    objects = RevisionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pull", "head", "base_branch"], name="one_revision_per_head")
        ]

    def __str__(self) -> str:
        return self.head[:8]

    @cached_property
    def comparable_rules(self) -> set[str]:
        """The rules that made the same search here as in the revision before."""
        earlier = self.previous.searches if self.previous else {}
        return {rule for rule, search in self.searches.items() if earlier.get(rule) == search}


class StoredDiff(models.Model):
    """One file's diff, kept so that no page calls git."""

    path = models.TextField()
    old_path = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=[(status.value, status.value) for status in FileStatus])
    added = models.PositiveIntegerField()
    removed = models.PositiveIntegerField()
    is_binary = models.BooleanField()
    is_omitted = models.BooleanField(help_text="A limit kept its patch out.")
    patch = models.TextField(blank=True)
    patch_size = models.PositiveIntegerField(help_text="Lets a page choose what to load.")

    class Meta:
        abstract = True
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.path


class ChangedFile(StoredDiff):
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="files")
    fingerprint = models.CharField(max_length=64, help_text="Of its path and changed lines.")


class Comparison(models.Model):
    """The author's edits since a head that somebody reviewed, without what a rebase brought in."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="comparisons")
    since_head = models.CharField(max_length=64)
    added = models.PositiveIntegerField(default=0)
    removed = models.PositiveIntegerField(default=0)
    file_count = models.PositiveIntegerField(default=0)
    problem = models.TextField(blank=True, help_text="Why the two could not be compared.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["revision", "since_head"], name="one_comparison_per_pair")
        ]

    def __str__(self) -> str:
        return f"{self.since_head[:8]} to {self.revision}"


class ComparedFile(StoredDiff):
    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="files")
