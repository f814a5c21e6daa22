from django.db import models

from reviewhub.pulls.models.issues import Issue
from reviewhub.pulls.models.repositories import Repository


class StoredGist(models.Model):
    issue = models.OneToOneField(Issue, models.CASCADE, primary_key=True, related_name="+")
    content = models.JSONField(help_text="A `Gist`.")

    def __str__(self) -> str:
        return f"The gist of {self.issue}"


class IssueTerm(models.Model):
    """An issue has a word, or quotes an error."""

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="+", db_index=False)
    issue = models.ForeignKey(Issue, models.CASCADE, related_name="+")
    term = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["repository", "term", "issue"], name="issues_by_term")]

    def __str__(self) -> str:
        return self.term
