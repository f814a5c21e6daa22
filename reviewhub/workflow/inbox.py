"""A person's pull requests across repositories, in sections."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Case, OuterRef, Prefetch, Q, Subquery, Value, When

from reviewers.models import Member, Person
from reviewhub.pulls import piles, queue
from reviewhub.pulls.models import PullRequest, Repository, Suggestion, Turn
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.pulls.piles import Pile

MOST_ON_A_PAGE = 12  # Shared out among the sections.
MOST_ON_OFFER = 5
MOST_IN_FULL = 50
ON_OFFER = (Pile.SUGGESTED, Pile.CI_PERMISSION, Pile.FOR_REVIEWERS)
_ROUNDS_PER_OFFER = 4
_NOT_SHOWN = (
    "body",
    "paths",
    "past_conflicts",
    "past_echoes",
    "masked_in_description",
    "secret_digests",
    "code_owners",
)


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


def sections_for(person: Person, viewer: Viewer, *, in_full: Collection[Pile] = ()) -> list[Section]:
    """Every section, empty ones too. Anyone but the person themselves gets only the author's two.

    With `in_full`, only those sections list their pull requests, and more of them.
    """
    if viewer != person:
        return authors_sections(person, viewer)
    repositories = _repositories_of(viewer)
    entries = _sort_out(person, list(repositories), piles.main_pile(person), piles.side_piles(person))
    return _sections(
        person, repositories, entries, dict.fromkeys(in_full, MOST_IN_FULL) or _shared_out(entries)
    )


def authors_sections(author: Person, viewer: Viewer) -> list[Section]:
    repositories, keys = _repositories_of(viewer), (Pile.TO_DO, Pile.WAITING)
    entries = _sort_out(author, list(repositories), piles.public_pile(author), {}, Q(author=author))
    return _sections(
        author, repositories, {key: entries[key] for key in keys}, dict.fromkeys(keys, MOST_IN_FULL)
    )


def has_inbox(person: Person) -> bool:
    """They have a role, or open pull requests of their own."""
    repositories = Repository.objects.visible_to(person)
    return (
        Member.objects.active().filter(person=person, roster__repositories__in=repositories).exists()
        or PullRequest.objects.open().filter(author=person, repository__in=repositories).exists()
    )


def _repositories_of(viewer: Viewer) -> dict[int, Repository]:
    return Repository.objects.visible_to(viewer).select_related("roster").in_bulk()


def _shared_out(entries: Mapping[Pile, Sequence[_Entry]]) -> Counter[Pile]:
    """One for each section in turn, until the page is full. One that is only on offer sits rounds out."""
    turns = sorted(
        (place * (_ROUNDS_PER_OFFER if key in ON_OFFER else 1), order, key)
        for order, (key, each) in enumerate(entries.items())
        for place in range(min(len(each), MOST_ON_OFFER if key in ON_OFFER else MOST_ON_A_PAGE))
    )
    return Counter(key for *_, key in turns[:MOST_ON_A_PAGE])


def _sections(
    person: Person,
    repositories: Mapping[int, Repository],
    entries: Mapping[Pile, Sequence[_Entry]],
    room: Mapping[Pile, int],
) -> list[Section]:
    shown = {key: each[: room.get(key, 0)] for key, each in entries.items()}
    wanted = PullRequest.objects.filter(pk__in={entry.pull_id for first in shown.values() for entry in first})
    pulls = queue.with_verdicts(wanted).defer(*_NOT_SHOWN)
    own_suggestions = Prefetch("suggestions", Suggestion.objects.filter(person=person))
    by_id = pulls.prefetch_related(own_suggestions).in_bulk()
    for pull in by_id.values():
        pull.repository = repositories[pull.repository_id]
    return [
        Section(
            key,
            pulls=[by_id[entry.pull_id] for entry in shown[key]],
            counts={repositories[pk]: n for pk, n in Counter(e.repository_id for e in entries[key]).items()},
            owed=frozenset(entry.pull_id for entry in entries[key] if entry.is_owed),
        )
        for key in entries
    ]


def _sort_out(
    person: Person, repository_ids: list[int], main: Case, sides: dict[Pile, Q], *conditions: Q
) -> dict[Pile, list[_Entry]]:
    """One pass over the open pull requests, which reads only their ids."""
    turns = Turn.objects.filter(person=person)
    own_ids = set(turns.values_list("pull", flat=True))
    own_since = Subquery(turns.filter(pull=OuterRef("pk")).order_by("since").values("since")[:1])
    since = Case(When(piles.has(turns), then=own_since), default="waiting_since")
    rows = (
        PullRequest.objects.open()
        .filter(*conditions, repository__in=repository_ids)
        .order_by(*queue.most_pressing_first(since), "repository_id")
    )
    # As text, since Django would convert a number in each of thousands of rows.
    flags = (Case(When(condition, then=Value(side.value))) for side, condition in sides.items())
    entries: dict[Pile, list[_Entry]] = {pile: [] for pile in Pile}
    for pull_id, repository_id, pile, *fits in rows.values_list("pk", "repository_id", main, *flags):
        if pile:
            is_owed = pile == Pile.TO_DO or (pull_id in own_ids and pile != Pile.SNOOZED)
            entries[pile].append(_Entry(pull_id, repository_id, is_owed))
        if any(fits):
            for side in filter(None, fits):
                entries[side].append(_Entry(pull_id, repository_id, side == Pile.ANSWERS))
    return entries
