"""Relations, as one pull request sees them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db import models
from django.db.models import Q

from reviewhub.pulls.models import PullRequest, Relation
from reviewhub.pulls.models.relations import RelationQuerySet

Kind, State = Relation.Kind, PullRequest.State


class Bearing(models.TextChoices):
    """What the other pull request means for this one. The most pressing come first."""

    BREAKS_BASE = "breaks_base", "Would break the base after"
    SUPERSEDED = "superseded", "Possibly superseded by"
    BREAKS = "breaks", "Breaks with"
    DUPLICATE = "duplicate", "Likely duplicate of"
    SUPERSEDES = "supersedes", "May supersede"
    CONFLICT = "conflict", "Conflicts with"

    @classmethod
    def of(cls, kind: str, own_state: str, other_state: str) -> "Bearing":
        if other_state == State.MERGED:
            return cls.SUPERSEDED if kind == Kind.DUPLICATE else cls.BREAKS_BASE
        return cls.SUPERSEDES if (kind, own_state) == (Kind.DUPLICATE, State.MERGED) else cls(kind)


@dataclass(frozen=True)
class Related:
    other: PullRequest
    bearing: Bearing
    relation: Relation

    @property
    def reason(self) -> str:
        lead = f"Possibly superseded: {self.other} has merged. " if self.bearing == Bearing.SUPERSEDED else ""
        return lead + self.relation.reason


def related_to(pull: PullRequest) -> list[Related]:
    return related_to_each([pull], Relation.objects.all())[pull.pk]


def warnings_for(pulls: Collection[PullRequest]) -> dict[int, list[Related]]:
    """For rows of a list. Conflicts are too common there to be worth a mark."""
    return related_to_each([p for p in pulls if p.is_open], Relation.objects.exclude(kind=Kind.CONFLICT))


def related_to_each(pulls: Collection[PullRequest], among: RelationQuerySet) -> dict[int, list[Related]]:
    """By id, the most pressing first. Any id may be looked up."""
    ids = [pull.pk for pull in pulls]
    found: dict[int, list[Related]] = defaultdict(list)
    theirs = among.filter(Q(first__in=ids) | Q(second__in=ids))
    for relation in theirs.standing().with_pulls() if theirs.exists() else ():
        for own, other in ((relation.first, relation.second), (relation.second, relation.first)):
            found[own.pk].append(Related(other, Bearing.of(relation.kind, own.state, other.state), relation))
    for each in found.values():
        each.sort(key=lambda related: (Bearing.values.index(related.bearing), related.other.number))
    return found
