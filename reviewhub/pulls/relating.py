"""Brings the stored relations of one pull request into line with what has just been found."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.utils import timezone

from reviewhub.pulls.models import PullRequest, Relation


@transaction.atomic
def replace_relations(pull: PullRequest, kinds: Collection[str], found: Iterable[Relation]) -> None:
    """Only what differs is written. The caller holds no lock on a pull request."""
    stored = {_identity(row): row for row in Relation.objects.of(pull).filter(kind__in=kinds)}
    wanted = {_identity(row): row for row in found}
    same = {key for key in stored.keys() & wanted.keys() if _content(stored[key]) == _content(wanted[key])}
    # The queue's rows do not show conflicts, so those are no update to it.
    shown = [key for key in stored.keys() ^ wanted.keys() if key[2] != Relation.Kind.CONFLICT]
    if ends := {end for first, second, _ in shown for end in (first, second)}:
        touched = PullRequest.objects.filter(pk__in=ends)
        # Locked in one order, as other jobs touch several too.
        list(touched.select_for_update(no_key=True).order_by("pk").values_list("pk"))
        touched.update(concluded_at=timezone.now())
    Relation.objects.filter(pk__in=[row.pk for key, row in stored.items() if key not in same]).delete()
    Relation.objects.bulk_create(row for key, row in wanted.items() if key not in same)


def _identity(row: Relation) -> tuple[int, int, str]:
    return row.first_id, row.second_id, row.kind


def _content(row: Relation) -> tuple[list[str], list[str]]:
    return list(row.evidence), list(row.paths)
