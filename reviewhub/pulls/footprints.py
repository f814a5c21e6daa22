"""Keeps the footprint of each open pull request, and finds the few that one can collide with."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from django.db import transaction
from pydantic import TypeAdapter

from reviewhub.analysis.collisions import keys
from reviewhub.analysis.collisions.values import Footprint
from reviewhub.pulls import work
from reviewhub.pulls.index import Index
from reviewhub.pulls.masking import mask_fields, masker_for
from reviewhub.pulls.models import PullRequest, Repository, Revision, StoredFootprint

_INDEX = Index("footprint")
_FOOTPRINT = TypeAdapter(Footprint)


@dataclass(frozen=True)
class Party:
    """A pull request, as far as collisions go."""

    pull_id: int
    number: int
    footprint: Footprint


@transaction.atomic
def store(pull_id: int, revision: Revision, footprint: Footprint, awaited: Collection[str] = ()) -> None:
    """One with no head stands for a failed reading."""
    pull = PullRequest.objects.locked(pull_id)
    stored = StoredFootprint(
        pull=pull,
        revision=revision,
        tip=footprint.tip,
        awaited_commits=sorted(awaited) or None,
        content=_FOOTPRINT.dump_python(footprint, mode="json", exclude_defaults=True),
    )
    if pull.secret_digests:
        mask_fields(stored, ["content"], masker_for(pull))
    stored.save()
    held = keys.held_by(footprint) if footprint.head else [keys.ANY_MOVE]
    _INDEX.put(pull, _on(revision.base_branch, held))


@transaction.atomic
def forget(pull_id: int) -> None:
    _INDEX.put(PullRequest.objects.locked(pull_id), ())
    StoredFootprint.objects.filter(pull=pull_id).delete()


def follow_state(pull: PullRequest, *, was: str) -> None:
    if pull.state != was:
        work.request_collisions(pull)


def candidates(pull: PullRequest, footprint: Footprint) -> set[int]:
    """By id. However many there are, none is left out."""
    return _INDEX.holders_in(pull.repository_id, _on(pull.base_branch, keys.sought_by(footprint))) - {pull.pk}


def outdated_by(repository: Repository, branch: str, move: Footprint) -> set[int]:
    return _INDEX.holders_in(repository.pk, _on(branch, keys.outdated_by(move)))


def parties(pull_ids: Collection[int], branch: str) -> Iterator[Party]:
    """Those of them that have a footprint on that branch."""
    rows = StoredFootprint.objects.filter(pull__in=pull_ids)
    columns = ("pull", "pull__number", "revision__base_branch", "content")
    for pull_id, number, its_branch, content in rows.values_list(*columns):
        if its_branch == branch:  # In SQL, stale statistics would start the query from every revision.
            yield Party(pull_id, number, _FOOTPRINT.validate_python(content))


def _on(branch: str, plain_keys: Iterable[str]) -> Iterator[str]:
    return (f"{branch} {key}" for key in plain_keys)
