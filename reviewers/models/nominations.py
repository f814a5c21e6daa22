from django.db import models

from reviewers.models.people import Person
from reviewers.models.rosters import Roster


class Nomination(models.Model):
    roster = models.ForeignKey(Roster, models.CASCADE, related_name="nominations")
    candidate = models.ForeignKey(Person, models.PROTECT, related_name="nominations")

    def __str__(self) -> str:
        return f"Nomination of {self.candidate}"
