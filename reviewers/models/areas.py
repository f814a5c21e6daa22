from collections.abc import Sequence
from itertools import chain, count
from typing import ClassVar

from django.db import models
from django.utils.text import slugify

from reviewers import words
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


class AreaManager(models.Manager["Area"]):
    def get_queryset(self) -> models.QuerySet["Area"]:
        return super().get_queryset().filter(is_removed=False)

    def add_to(self, roster: Roster, name: str) -> "Area":
        area = Area(roster=roster)
        area.rename(name)
        area.save()
        return area


class Area(models.Model):
    """A part of the project that people can know, and that a pull request can touch."""

    LONGEST_NAME = 200
    LISTS = ("spellings", "paths", "title_tags", "labels")

    roster = models.ForeignKey(Roster, models.CASCADE, related_name="areas")
    name = models.CharField(max_length=LONGEST_NAME)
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
    former_names = models.JSONField(default=list, blank=True, help_text="From before a rename or a merge.")
    is_confirmed = models.BooleanField(default=False, help_text="A person has edited it, or relied on it.")
    is_removed = models.BooleanField(default=False, help_text="Kept, so that nothing makes it again.")

    objects: ClassVar[AreaManager] = AreaManager()
    with_removed: ClassVar[models.Manager["Area"]] = models.Manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["roster", "slug"], name="one_area_per_slug")]

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def bearing(name: str, areas: Sequence["Area"]) -> "Area | None":
        """The one that has this name, or else once had it."""
        now = (area for area in areas if words.is_same_name(name, area.name))
        once = (area for area in areas for each in area.former_names if words.is_same_name(name, each))
        return next(chain(now, once), None)

    @property
    def is_defined(self) -> bool:
        """There is more to it than a phrase on the roster."""
        has_lists = any(getattr(self, field) for field in self.LISTS)
        return bool(has_lists or self.given or self.sig_id or self.is_confirmed or self.is_removed)

    def rename(self, name: str) -> None:
        """The slug follows, and is one that the roster has free."""
        name = name[: self.LONGEST_NAME]
        if self.name and not words.is_same_name(name, self.name):
            self.former_names = list(dict.fromkeys([*self.former_names, self.name]))
        slug = slugify(name.replace(".", " ").replace("/", " "), allow_unicode=True)[:190] or "area"
        others = Area.with_removed.filter(roster=self.roster_id, slug__startswith=slug).exclude(pk=self.pk)
        taken = set(others.values_list("slug", flat=True))
        slugs = chain([slug], (f"{slug}-{number}" for number in count(2)))
        self.name, self.slug = name, next(each for each in slugs if each not in taken)
