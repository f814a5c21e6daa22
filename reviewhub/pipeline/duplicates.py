"""Compares a pull request with the few that are like it, and stores which are its duplicates."""

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewhub.analysis.change import Change
from reviewhub.analysis.likeness.judging import judge
from reviewhub.analysis.likeness.reading import likeness_of
from reviewhub.analysis.likeness.values import Verdict
from reviewhub.git.mirror import Mirror
from reviewhub.pipeline import access
from reviewhub.pulls import likenesses, work
from reviewhub.pulls.models import Analysis, PullRequest, Relation

FETCH_BATCH = 200

_Ends = tuple[int, int]


@work.FIND_DUPLICATES.handles
def find_duplicates(pull_id: int) -> None:
    pull = PullRequest.objects.select_related("repository", "revision").get(pk=pull_id)
    if pull.state == PullRequest.State.CLOSED or (pull.is_open and pull.analysis == Analysis.FAILED):
        likenesses.forget(pull)
        _store(pull, {})
        return
    if not likenesses.is_comparable(pull):
        return  # merged long ago
    if not likenesses.has_current_likeness(pull):
        if pull.is_open and not pull.is_analysed:
            return  # its analysis asks again
        _read_likeness(pull)
    _store(pull, _verdicts(pull))


def _verdicts(pull: PullRequest) -> dict[_Ends, Verdict]:
    own = likenesses.submissions([pull.pk]).get(pull.pk)
    if own is None:
        return {}
    likenesses.enter(pull, own.likeness)
    # Those found before are judged again, even if the index would no longer offer them.
    known = {end for ends in _stored(pull) for end in ends} - {pull.pk}
    verdicts = {}
    for other_id, other in likenesses.submissions(likenesses.candidates(pull, own.likeness) | known).items():
        if not (own.merged_at and other.merged_at) and (verdict := judge(own, other)):
            verdicts[(pull.pk, other_id) if own.number < other.number else (other_id, pull.pk)] = verdict
    return verdicts


def _stored(pull: PullRequest) -> dict[_Ends, Relation]:
    rows = Relation.objects.of(pull).filter(kind=Relation.Kind.DUPLICATE)
    return {(row.first_id, row.second_id): row for row in rows}


@transaction.atomic
def _store(pull: PullRequest, verdicts: dict[_Ends, Verdict]) -> None:
    stored = _stored(pull)
    before = {ends: Verdict(tuple(row.evidence), tuple(row.paths)) for ends, row in stored.items()}
    changed = {ends for ends, _ in before.items() ^ verdicts.items()}
    # Locked in one order, as other jobs touch several too.
    touched = PullRequest.objects.filter(pk__in={end for ends in changed for end in ends})
    list(touched.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    touched.update(concluded_at=timezone.now())
    Relation.objects.filter(pk__in=[stored[ends].pk for ends in changed & stored.keys()]).delete()
    Relation.objects.bulk_create(
        Relation(first_id=first, second_id=second, kind=Relation.Kind.DUPLICATE, **vars(verdict))
        for (first, second), verdict in verdicts.items()
        if (first, second) in changed
    )


def _read_likeness(pull: PullRequest) -> None:
    """For one that gets no analysis: it was reopened as it was, or merged before we could read it."""
    with access.explained():
        mirror = access.mirror_of(pull.repository)
        change = _change_of(pull, mirror)
        likeness = likeness_of(change, settings.LIMITS) if change else None
    with transaction.atomic():
        if likeness and pull.revision:
            likenesses.store_likeness(PullRequest.objects.locked(pull.pk), pull.revision, likeness)
        else:
            likenesses.forget(pull)


def _change_of(pull: PullRequest, mirror: Mirror) -> Change | None:
    """None if the source no longer gives it."""
    if not (pull.is_open or pull.merge_commit):
        return None
    if not (mirror.has(pull.head) and mirror.has(pull.merge_commit or pull.head)):
        # One round trip serves the next jobs as well.
        unread = likenesses.comparable().filter(repository=pull.repository, likeness=None)
        numbers = {pull.number, *unread.order_by("pk").values_list("number", flat=True)[:FETCH_BATCH]}
        mirror.fetch(() if pull.is_branch else numbers)
    tip = mirror.tip_of(pull.base_branch) if pull.is_open else mirror.repo.resolve(f"{pull.merge_commit}^1")
    base = mirror.repo.merge_base(tip, pull.head) if tip and mirror.has(pull.head) else None
    return Change.between(mirror.repo, base, pull.head, settings.LIMITS) if base else None
