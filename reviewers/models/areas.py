from django.db import models

from reviewers.models.rosters import Member, Roster


class Sig(models.Model):
    """A special interest group: the people who settle design questions for some areas."""

    roster = models.ForeignKey(Roster, models.CASCADE, related_name="sigs")
    name = models.CharField(max_length=200)
    members = models.ManyToManyField(Member, related_name="sigs", blank=True)

    class Meta:
        verbose_name = "SIG"
        constraints = [models.UniqueConstraint(fields=["roster", "name"], name="one_sig_per_name")]

    def __str__(self) -> str:
        return self.name


class Area(models.Model):
    """A part of the project that people can know, and that a pull request can touch."""

    roster = models.ForeignKey(Roster, models.CASCADE, related_name="areas")
    name = models.CharField(max_length=200)
    slug = models.SlugField(max_length=200, allow_unicode=True, help_text="Its name in a search.")
    spellings = models.JSONField(default=list, blank=True)
    paths = models.JSONField(default=list, blank=True, help_text="Patterns, as in CODEOWNERS.")
    title_tags = models.JSONField(default=list, blank=True)
    labels = models.JSONField(default=list, blank=True)
    given = models.JSONField(
        default=dict, blank=True, help_text="The lists above, as last declared, by giver."
    )
    owners = models.ManyToManyField(Member, related_name="owned_areas", blank=True)
    sig = models.ForeignKey(Sig, models.SET_NULL, null=True, blank=True, related_name="areas")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["roster", "slug"], name="one_area_per_slug")]

    def __str__(self) -> str:
        return self.name
