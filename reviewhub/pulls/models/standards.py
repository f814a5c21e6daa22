from django.db import models

from reviewers.models import Person
from reviewhub.pulls.models.repositories import Repository


class StandardsChoice(models.Model):
    """A pack or a file that an admin chose. It applies in place of the repository's own file."""

    repository = models.OneToOneField(Repository, models.CASCADE, primary_key=True, related_name="+")
    name = models.CharField(max_length=200, help_text="Of the pack or the file.")
    text = models.TextField(null=True, blank=True, help_text="Null for a pack.")  # noqa: DJ001

    def __str__(self) -> str:
        return self.name


class SwitchedOffRule(models.Model):
    """A rule that an admin switched off here, whatever the standards say. It may be a tool's or a model's."""

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="switched_off_rules")
    rule = models.CharField(max_length=100)
    by = models.ForeignKey(Person, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["rule"]
        constraints = [models.UniqueConstraint(fields=["repository", "rule"], name="one_switch_per_rule")]

    def __str__(self) -> str:
        return self.rule


class CommittedStandards(models.Model):
    """The standards file of a branch that pull requests aim at, as it was last read."""

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="committed_standards")
    branch = models.TextField()
    text = models.TextField(blank=True, help_text="The last valid version. Empty if there is none.")
    mistake = models.TextField(blank=True, help_text="What is wrong with the present version.")

    class Meta:
        verbose_name_plural = "committed standards"
        constraints = [
            models.UniqueConstraint(fields=["repository", "branch"], name="one_standards_file_per_branch")
        ]

    def __str__(self) -> str:
        return self.branch
