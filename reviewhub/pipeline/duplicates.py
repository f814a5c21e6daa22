"""Compares a pull request with the few that are like it, and stores which are its duplicates."""

from django.conf import settings
from django.db import transaction

from reviewhub.analysis.change import Change
from reviewhub.analysis.likeness.judging import judge
from reviewhub.analysis.likeness.reading import likeness_of
from reviewhub.git.mirror import Mirror
from reviewhub.pipeline import access
from reviewhub.pulls import likenesses, work
from reviewhub.pulls.masking import masker_for
from reviewhub.pulls.models import Analysis, PullRequest, Relation
from reviewhub.pulls.relating import replace_relations

FETCH_BATCH = 200
DUPLICATE = Relation.Kind.DUPLICATE


@work.FIND_DUPLICATES.handles
def find_duplicates(pull_id: int) -> None:
    pull = PullRequest.objects.select_related("repository", "revision").get(pk=pull_id)
    if pull.state == PullRequest.State.CLOSED or (pull.is_open and pull.analysis == Analysis.FAILED):
        likenesses.forget(pull)
        replace_relations(pull, [DUPLICATE], [])
        return
    if not likenesses.is_comparable(pull):
        return  # merged long ago
    if not likenesses.has_current_likeness(pull):
        if pull.is_open and not pull.is_analysed:
            return  # its analysis asks again
        _read_likeness(pull)
    replace_relations(pull, [DUPLICATE], _duplicates_of(pull))


def _duplicates_of(pull: PullRequest) -> list[Relation]:
    own = likenesses.submissions([pull.pk]).get(pull.pk)
    if own is None:
        return []
    likenesses.enter(pull, own.likeness)
    # Those found before are judged again, even if the index would no longer offer them.
    pairs = Relation.objects.of(pull).filter(kind=DUPLICATE).values_list("first", "second")
    known = {end for ends in pairs for end in ends} - {pull.pk}
    found = []
    for other_id, other in likenesses.submissions(likenesses.candidates(pull, own.likeness) | known).items():
        if not (own.merged_at and other.merged_at) and (verdict := judge(own, other)):
            first, second = (pull.pk, other_id) if own.number < other.number else (other_id, pull.pk)
            found.append(Relation(first_id=first, second_id=second, kind=DUPLICATE, **vars(verdict)))
    return found


def _read_likeness(pull: PullRequest) -> None:
    """For one that gets no analysis: it was reopened as it was, or merged before we could read it."""
    with access.working_on(pull.repository) as mirror:
        change = _change_of(pull, mirror)
        likeness = likeness_of(change, settings.LIMITS) if change else None
    with transaction.atomic():
        if change and likeness and pull.revision:
            current = PullRequest.objects.locked(pull.pk)
            # No stored diff has taught it these secrets, which a name or a path may repeat.
            masker_for(current, (diff.patch for diff in change.files))
            likenesses.store_likeness(current, pull.revision, likeness)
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
