"""What imports have given. The next one is set against this, so that changes made by hand stay."""

from django.db import models

from reviewers.models.areas import Area
from reviewers.models.rosters import Member, Role


class Listing(models.Model):
    """What one list last said of a member."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="listings")
    file = models.TextField(blank=True, help_text="The key of a followed file. Empty for any other import.")
    is_about_committers = models.BooleanField()
    handle = models.CharField(max_length=100, help_text="As the list had it, in lower case.")
    role = models.CharField(max_length=10, choices=Role, blank=True, help_text="Empty once taken out.")
    areas = models.JSONField(default=list, blank=True)
    addresses = models.JSONField(default=list, blank=True)
    organisation = models.CharField(max_length=200, blank=True)
    capacity = models.PositiveSmallIntegerField(null=True, blank=True)

    def __str__(self) -> str:
        return f"@{self.handle} ({self.role or 'taken out'})"

    @property
    def is_active(self) -> bool:
        return self.role in (Role.REVIEWER, Role.COMMITTER)


class ListedOwner(models.Model):
    area = models.ForeignKey(Area, models.CASCADE, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    file = models.TextField(blank=True, help_text="As in a listing.")
    was_owner = models.BooleanField(help_text="Before any import said so. Then none takes it away.")

    def __str__(self) -> str:
        return f"{self.member.person} owns {self.area}"
