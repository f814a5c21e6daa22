from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

from reviewers.models import Person


class ReadAccessQuerySet(models.QuerySet["ReadAccess"]):
    def granted(self) -> Self:
        return self.filter(can_read=True, checked_at__gt=timezone.now() - ReadAccess.LIFETIME)

    def fresh(self) -> Self:
        return self.filter(checked_at__gt=timezone.now() - ReadAccess.RENEWAL)


class ReadAccess(models.Model):
    """GitHub's answer to whether a person can read a private repository. Unless renewed, it lapses."""

    RENEWAL = timedelta(hours=1)
    LIFETIME = timedelta(hours=4)
    is_credential = True

    repository = models.ForeignKey("pulls.Repository", models.CASCADE, related_name="readers")
    person = models.ForeignKey(Person, models.CASCADE, related_name="read_access")
    can_read = models.BooleanField()
    checked_at = models.DateTimeField()

    objects = ReadAccessQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "repository"], name="one_answer_per_reader")]

    def __str__(self) -> str:
        return f"Access of {self.person} to {self.repository}"
