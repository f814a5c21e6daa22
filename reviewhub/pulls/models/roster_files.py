from django.db import models

from reviewers.models import Listing, Member, Role
from reviewhub.pulls.models.repositories import Repository


class RosterFile(models.Model):
    """A file on the default branch that the roster is kept in step with."""

    LONGEST_PATH = 500

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="roster_files")
    path = models.CharField(max_length=LONGEST_PATH)
    role = models.CharField(max_length=10, choices=Role, blank=True, help_text="Empty if the file says.")
    version = models.CharField(
        max_length=100, blank=True, help_text="What was last read, and for which roster."
    )
    read_at = models.DateTimeField(null=True, blank=True, help_text="When it last was imported.")
    problem = models.TextField(blank=True, help_text="Why it cannot be read now.")
    warnings = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["path"]
        constraints = [
            models.UniqueConstraint(fields=["repository", "path"], name="one_roster_file_per_path")
        ]

    def __str__(self) -> str:
        return self.path

    @property
    def key(self) -> str:
        return f"{self.repository_id}:{self.path}"

    def lapsed_committers(self) -> models.QuerySet[Member]:
        """Those whom this file has retired or dropped. Only an admin ends a committer's role."""
        others = RosterFile.objects.filter(repository__roster=self.repository.roster_id).exclude(pk=self.pk)
        vouched = Listing.objects.filter(file__in=[each.key for each in others], role=Role.COMMITTER)
        lapsed = Listing.objects.filter(file=self.key, role__in=["", Role.EMERITUS])
        committers = Member.objects.filter(roster=self.repository.roster_id, role=Role.COMMITTER)
        return (
            committers.filter(pk__in=lapsed.values("member"))
            .exclude(pk__in=vouched.values("member"))
            .by_name()
        )
