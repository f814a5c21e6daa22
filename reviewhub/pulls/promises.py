"""What the project owes the authors of open pull requests, as conditions for the database."""

from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from reviewers.models import Role
from reviewhub.pulls import piles
from reviewhub.pulls.models import Expedite, Review, Stage, Staleness, Task, Turn, Urgency


class Promise(models.TextChoices):
    """The most pressing first."""

    STALE = "stale", "About to be closed as stale"
    EXPEDITE = "expedite", "Expedite flag expired"
    QUESTION = "question", "Design question unanswered"
    APPROVED = "approved", "Approved but unmerged"
    OVERDUE = "overdue", "Overdue"
    DUE = "due", "Update due"


# An update that is due can still come in time.
TO_RESCUE = tuple(promise for promise in Promise if promise != Promise.DUE)


def at_stake(promise: Promise) -> Q:
    return {
        Promise.STALE: piles.is_with_project() & Q(staleness__gt=Staleness.SAFE),
        Promise.EXPEDITE: piles.is_with_project() & piles.has(_unheeded_expedites()),
        Promise.QUESTION: Q(owed_urgency__gte=Urgency.DUE) & piles.has(Turn.objects.filter(task=Task.DECIDE)),
        Promise.APPROVED: Q(stage=Stage.APPROVED),
        Promise.OVERDUE: Q(owed_urgency__gte=Urgency.OVERDUE),
        Promise.DUE: Q(owed_urgency=Urgency.DUE),
    }[promise]


def needs_rescue() -> Q:
    return Q(*map(at_stake, TO_RESCUE), _connector=Q.OR)


def has_inactive_author() -> Q:
    """Only the author has a turn, and has had it so long that it is going stale."""
    return ~piles.is_with_project() & ~Q(stage=Stage.APPROVED) & Q(urgency__gte=Urgency.STALE)


def _unheeded_expedites() -> models.QuerySet[Expedite]:
    """The flag ran out, and no committer has reviewed since it was raised."""
    looks = Review.objects.filter(
        pull=OuterRef("pull"),
        at__gte=OuterRef("event__at"),
        reviewer__memberships__roster=F("pull__repository__roster"),
        reviewer__memberships__role=Role.COMMITTER,
    ).exclude(reviewer=F("pull__author"))
    return Expedite.objects.filter(~Exists(looks), until__lte=timezone.now())
