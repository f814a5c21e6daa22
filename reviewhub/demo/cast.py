"""The sample people that a visitor can be."""

from django.db import models

from reviewers.models import Person


class Part(models.TextChoices):
    """Each value is the handle of the sample person who plays the part."""

    AUTHOR = "felix", "Author"
    REVIEWER = "maya", "Reviewer"
    COMMITTER = "ingrid", "Committer"


def person_playing(part: Part) -> Person | None:
    return Person.objects.with_handle(part).first()
