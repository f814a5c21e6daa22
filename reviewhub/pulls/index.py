"""An inverted index of pull requests, so that finding related ones never compares all pairs."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from django.db.models import Count

from reviewhub.pulls.models import IndexEntry, PullRequest

_KEYS_AT_ONCE = 900  # Within SQLite's oldest limit on parameters.


@dataclass(frozen=True)
class Index:
    """One family of keys, within each repository."""

    family: str

    def put(self, pull: PullRequest, keys: Iterable[str]) -> None:
        """Replaces its keys. The caller holds the lock."""
        entries = IndexEntry.objects.filter(pull=pull, family=self.family)
        wanted, stored = (
            set(self._hashed(pull.repository_id, keys)),
            set(entries.values_list("key", flat=True)),
        )
        for batch in _batches(list(stored - wanted)):
            entries.filter(key__in=batch).delete()
        IndexEntry.objects.bulk_create(
            IndexEntry(pull=pull, family=self.family, key=key) for key in wanted - stored
        )

    def holders(
        self, pull: PullRequest, keys: Iterable[str], *, most_per_key: int | None = None
    ) -> dict[int, set[str]]:
        """By id, the others that hold any of the keys, and which. A key that too many hold is passed over."""
        names = self._hashed(pull.repository_id, keys)
        shared = defaultdict(set)
        for batch in _batches(list(names)):
            entries = IndexEntry.objects.filter(key__in=batch).exclude(pull=pull)
            if most_per_key is not None:
                rare = entries.values("key").annotate(holders=Count("*")).filter(holders__lte=most_per_key)
                entries = IndexEntry.objects.filter(key__in=rare.values("key")).exclude(pull=pull)
            for pull_id, key in entries.values_list("pull", "key"):
                shared[pull_id].add(names[key])
        return dict(shared)

    def holders_in(self, repository_id: int, keys: Iterable[str]) -> set[int]:
        """By id, all that hold any of the keys."""
        batches = _batches(list(self._hashed(repository_id, keys)))
        entries = IndexEntry.objects.values_list("pull", flat=True).distinct()
        return {pull_id for batch in batches for pull_id in entries.filter(key__in=batch)}

    def _hashed(self, repository_id: int, keys: Iterable[str]) -> dict[int, str]:
        prefix = f"{repository_id}\0{self.family}\0"
        return {_as_integer(prefix + key): key for key in keys}


def _as_integer(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _batches(keys: Sequence[int]) -> Iterator[Sequence[int]]:
    return (keys[start : start + _KEYS_AT_ONCE] for start in range(0, len(keys), _KEYS_AT_ONCE))
