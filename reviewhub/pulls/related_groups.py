"""Gathers a repository's relations into groups, each of which is one thing to decide."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from django.db.models import Count, Q
from django.db.models.fields.json import KT

from reviewhub.jobs.models import Job
from reviewhub.pulls import work
from reviewhub.pulls.models import Analysis, Distinction, PullRequest, Relation, Repository
from reviewhub.pulls.models.relations import RelationQuerySet

Kind = Relation.Kind

# Hundreds may meet in one line. Each one's own page has all of its evidence.
MOST_PAIRS_SHOWN = 10


class Pair(NamedTuple):
    """A relation, by the numbers of its pull requests."""

    pk: int
    first: int
    second: int
    path: str | None


Cluster = list[Pair]


@dataclass(frozen=True)
class Group:
    kind: Relation.Kind
    pulls: list[PullRequest]  # Oldest first.
    relations: list[Relation]
    pair_count: int

    @property
    def merged(self) -> list[PullRequest]:
        return [pull for pull in self.pulls if not pull.is_open]

    @property
    def open(self) -> list[PullRequest]:
        return [pull for pull in self.pulls if pull.is_open]

    @property
    def pairs_left_out(self) -> int:
        return self.pair_count - len(self.relations)


class Coverage(NamedTuple):
    """Of the open pull requests. No group is no all-clear while some were never compared."""

    open: int
    waiting: int
    failed: int


def clusters_of(repository: Repository, kind: Relation.Kind, holding: int | None = None) -> list[Cluster]:
    """The largest first. They are cheap: `load` reads the rows of those that are shown."""
    rows = _standing(repository).filter(kind=kind).annotate(path=KT("paths__0"))
    in_order = rows.order_by("first__number", "second__number")
    pairs = [Pair(*row) for row in in_order.values_list("pk", "first__number", "second__number", "path")]
    if kind == Kind.DUPLICATE:
        denials = Distinction.objects.filter(first__repository=repository)
        clusters = list(_connected(pairs, set(denials.values_list("first__number", "second__number"))))
    else:
        # One group for each file that is fought over, and for each pull request that removes something.
        parts = defaultdict(list)
        for pair in pairs:
            parts[pair.path if kind == Kind.CONFLICT else pair.first].append(pair)
        clusters = [cluster for part in parts.values() for cluster in _connected(part, ())]
    wanted = (cluster for cluster in clusters if holding is None or holding in _numbers(cluster))
    return sorted(wanted, key=lambda cluster: (-len(_numbers(cluster)), cluster[0][1:3]))


def load(repository: Repository, kind: Relation.Kind, clusters: Sequence[Cluster]) -> list[Group]:
    numbers = {number for cluster in clusters for number in _numbers(cluster)}
    listed = repository.pulls.filter(number__in=numbers).select_related("author").defer("body", "paths")
    pulls = {pull.number: pull for pull in listed}
    shown = Relation.objects.in_bulk([pair.pk for cluster in clusters for pair in cluster[:MOST_PAIRS_SHOWN]])
    groups = []
    for cluster in clusters:
        relations = []
        for pair in cluster[:MOST_PAIRS_SHOWN]:
            if relation := shown.get(pair.pk):  # a worker may just have removed it
                relation.first, relation.second = pulls[pair.first], pulls[pair.second]
                relations.append(relation)
        members = [pulls[number] for number in sorted(_numbers(cluster))]
        groups.append(Group(kind, members, relations, len(cluster)))
    return groups


def pair_counts(repository: Repository) -> dict[str, int]:
    return _standing(repository).aggregate(**{kind: Count("pk", filter=Q(kind=kind)) for kind in Kind.values})


def coverage(repository: Repository) -> Coverage:
    counts = repository.pulls.open().aggregate(
        open=Count("pk"),
        unanalysed=Count("pk", filter=Q(analysis=Analysis.PENDING)),
        failed=Count("pk", filter=Q(analysis=Analysis.FAILED)),
    )
    kinds = (work.FIND_DUPLICATES.name, work.FIND_COLLISIONS.name)
    jobs = Job.objects.filter(scope=repository.job_scope, kind__in=kinds)
    uncompared = jobs.aggregate(
        waiting=Count("subject", distinct=True, filter=~Q(state=Job.State.FAILED)),
        failed=Count("subject", distinct=True, filter=Q(state=Job.State.FAILED)),
    )
    return Coverage(
        counts["open"],
        min(counts["open"], counts["unanalysed"] + uncompared["waiting"]),
        counts["failed"] + uncompared["failed"],
    )


def _standing(repository: Repository) -> RelationQuerySet:
    return Relation.objects.standing().filter(first__repository=repository)


def _numbers(cluster: Cluster) -> set[int]:
    return {number for pair in cluster for number in (pair.first, pair.second)}


def _connected(pairs: Iterable[Pair], apart: Collection[tuple[int, int]]) -> Iterator[Cluster]:
    """Two that were told apart never share a cluster. A pair that would join them stands alone."""
    mates: dict[int, set[int]] = {}
    joined = []
    for pair in pairs:
        ours, theirs = (mates.setdefault(number, {number}) for number in (pair.first, pair.second))
        if ours is not theirs:
            if apart and any((min(two), max(two)) in apart for two in product(ours, theirs)):
                yield [pair]
                continue
            smaller, larger = sorted((ours, theirs), key=len)
            larger |= smaller
            mates.update(dict.fromkeys(smaller, larger))
        joined.append(pair)
    clusters = defaultdict(list)
    for pair in joined:
        clusters[id(mates[pair.first])].append(pair)
    yield from clusters.values()
