from django.db import models

from reviewhub.pulls.models.repositories import Repository


class RosterFile(models.Model):
    """A file on the default branch that the roster is kept in step with."""

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="roster_files")
    path = models.CharField(max_length=500)

    def __str__(self) -> str:
        return self.path
