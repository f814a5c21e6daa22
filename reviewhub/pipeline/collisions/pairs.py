"""Sets a pull request against the open ones that the index offers. git is asked only where it must be."""

from collections.abc import Iterator
from functools import cached_property

from django.conf import settings

from reviewhub.analysis.collisions import wording
from reviewhub.analysis.collisions.breaks import Snapshot, breaks_between
from reviewhub.analysis.collisions.clashes import Cause, Clash, are_comparable, clashes_between, needs_trial
from reviewhub.analysis.collisions.values import Collision
from reviewhub.analysis.secrets import mask
from reviewhub.git.merges import Bench, Merge
from reviewhub.git.mirror import Mirror
from reviewhub.pulls import footprints
from reviewhub.pulls.footprints import Party
from reviewhub.pulls.models import PullRequest, Relation

KINDS = (Relation.Kind.CONFLICT, Relation.Kind.BREAKS)


def with_open(pull: PullRequest, own: Party, bench: Bench, mirror: Mirror) -> list[Relation]:
    known: dict[int, list[Relation]] = {}
    for row in Relation.objects.of(pull).filter(kind__in=KINDS):
        known.setdefault(row.second_id if row.first_id == pull.pk else row.first_id, []).append(row)
    relations: list[Relation] = []
    for other in footprints.parties(
        footprints.candidates(pull, own.footprint) | set(known), pull.base_branch
    ):
        if not are_comparable(own.footprint, other.footprint):
            relations += known.get(other.pull_id, [])  # The outdated one is read again, and decides.
        elif not own.footprint.is_stacked_with(other.footprint):
            relations += _Pair(own, other, bench, mirror).relations()
    return relations


def relation(kind: Relation.Kind, first_id: int, second_id: int, collision: Collision) -> Relation:
    evidence = [mask(sentence) for sentence in collision.evidence]
    return Relation(
        first_id=first_id, second_id=second_id, kind=kind, evidence=evidence, paths=collision.paths
    )


class _Pair:
    """`first` has the lower number, so that it comes out the same from either side."""

    def __init__(self, one: Party, other: Party, bench: Bench, mirror: Mirror) -> None:
        self._first, self._second = sorted((one, other), key=lambda party: party.number)
        self._bench, self._mirror = bench, mirror

    def relations(self) -> Iterator[Relation]:
        first, second = self._first, self._second
        if clashes := self._clashes():
            collision = wording.of_conflict(first.number, second.number, clashes)
            yield relation(Relation.Kind.CONFLICT, first.pull_id, second.pull_id, collision)
        else:
            yield from self._breaks(first, second)
            yield from self._breaks(second, first)

    def _clashes(self) -> list[Clash]:
        clashes = clashes_between(self._first.footprint, self._second.footprint)
        if not needs_trial(self._first.footprint, self._second.footprint, clashes):
            return clashes
        foreseen = {clash.path: clash for clash in clashes}
        paths = self._trial.conflicts if self._trial else ()
        return [foreseen.get(path, Clash(path, Cause.UNSURE)) for path in paths]

    def _breaks(self, remover: Party, importer: Party) -> Iterator[Relation]:
        breaks = breaks_between(remover.footprint, importer.footprint)
        is_entangled = breaks and remover.footprint.shares_commits_with(importer.footprint)
        if is_entangled or not all(each.is_sure for each in breaks):
            if not self._trial or self._trial.conflicts:
                return
            breaks = Snapshot(self._bench.repo, self._trial.tree, settings.LIMITS).confirmed(breaks)
        if breaks:
            collision = wording.of_breaks(remover.number, importer.number, breaks)
            yield relation(Relation.Kind.BREAKS, remover.pull_id, importer.pull_id, collision)

    @cached_property
    def _trial(self) -> Merge | None:
        """None if one of them no longer merges into the base, or is no longer to be had."""
        heads = self._first.footprint.head, self._second.footprint.head
        # This worker's mirror may never have seen the other.
        return self._bench.land_both(*heads) if all(map(self._mirror.fetch_commit, heads)) else None
