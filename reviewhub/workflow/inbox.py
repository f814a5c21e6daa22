"""A person's pull requests across repositories, in sections."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Case, OuterRef, Q, Subquery, When
from django.db.models.functions import Coalesce

from reviewers.models import Member, Person
from reviewhub.pulls import piles, queue
from reviewhub.pulls.models import PullRequest, Repository, Turn
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.pulls.piles import Pile

MOST_OF_ONES_OWN = 25
MOST_ON_OFFER = 5
ON_OFFER = (Pile.SUGGESTED, Pile.CI_PERMISSION, Pile.FOR_REVIEWERS)


@dataclass(frozen=True)
class Section:
    key: Pile
    pulls: list[PullRequest]  # The first few.
    counts: dict[Repository, int]
    owed: frozenset[int]  # The ids of all those that wait for this very person.

    @property
    def title(self) -> str:
        return self.key.label

    @property
    def count(self) -> int:
        return sum(self.counts.values())


class _Entry(NamedTuple):
    pull_id: int
    repository_id: int
    is_owed: bool


def sections_for(person: Person, viewer: Viewer) -> list[Section]:
    """Every section, empty ones too. Anyone but the person themselves gets only the author's two."""
    if viewer != person:
        return authors_sections(person, viewer)
    return _sections(person, viewer, list(Pile), piles.main_pile(person), piles.side_piles(person))


def authors_sections(author: Person, viewer: Viewer) -> list[Section]:
    return _sections(author, viewer, [Pile.TO_DO, Pile.WAITING], piles.public_pile(author), {})


def has_inbox(person: Person) -> bool:
    """They have a role, or open pull requests of their own."""
    repositories = Repository.objects.visible_to(person)
    return (
        Member.objects.active().filter(person=person, roster__repositories__in=repositories).exists()
        or PullRequest.objects.open().filter(author=person, repository__in=repositories).exists()
    )


def _sections(
    person: Person, viewer: Viewer, keys: Sequence[Pile], main: Case, sides: dict[Pile, Q]
) -> list[Section]:
    repositories = Repository.objects.visible_to(viewer).select_related("roster").in_bulk()
    entries = _sort_out(person, list(repositories), main, sides)
    shown = {key: entries[key][: MOST_ON_OFFER if key in ON_OFFER else MOST_OF_ONES_OWN] for key in keys}
    wanted = PullRequest.objects.filter(pk__in={entry.pull_id for first in shown.values() for entry in first})
    pulls = queue.with_people(wanted).defer("body", "paths").in_bulk()
    for pull in pulls.values():
        pull.repository = repositories[pull.repository_id]
    return [
        Section(
            key,
            pulls=[pulls[entry.pull_id] for entry in shown[key]],
            counts=Counter(repositories[entry.repository_id] for entry in entries[key]),
            owed=frozenset(entry.pull_id for entry in entries[key] if entry.is_owed),
        )
        for key in keys
    ]


def _sort_out(
    person: Person, repository_ids: list[int], main: Case, sides: dict[Pile, Q]
) -> dict[Pile, list[_Entry]]:
    """One pass over the open pull requests, which reads only their ids."""
    turns = Turn.objects.filter(pull=OuterRef("pk"), person=person).order_by("since")
    rows = (
        PullRequest.objects.open()
        .filter(repository__in=repository_ids)
        .annotate(own_since=Subquery(turns.values("since")[:1]))
        .order_by(*queue.most_pressing_first(Coalesce("own_since", "waiting_since")), "repository_id")
    )
    flags = (Case(When(condition, then=True), default=False) for condition in sides.values())
    entries: dict[Pile, list[_Entry]] = {pile: [] for pile in Pile}
    for pull_id, repository_id, own_since, pile, *fits in rows.values_list(
        "pk", "repository_id", "own_since", main, *flags
    ):
        if pile:
            is_owed = pile == Pile.TO_DO or (own_since is not None and pile != Pile.SNOOZED)
            entries[pile].append(_Entry(pull_id, repository_id, is_owed))
        for side, is_in in zip(sides, fits, strict=True):
            if is_in:
                entries[side].append(_Entry(pull_id, repository_id, side == Pile.ANSWERS))
    return entries
