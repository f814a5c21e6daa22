"""Sets the heads that people reviewed against the present one: does a verdict hold, and what is new?"""

from django.conf import settings
from django.db import transaction

from reviewhub.analysis.change import Change
from reviewhub.analysis.fingerprints import diff_fingerprints
from reviewhub.analysis.following.moves import Moves
from reviewhub.git import merges
from reviewhub.git.mirror import Mirror
from reviewhub.pulls import diffs, following
from reviewhub.pulls.models import Comparison, PullRequest, Review, Revision

_GONE = "The reviewed commit can no longer be fetched."


def heads_to_compare(pull: PullRequest) -> set[str]:
    """Older heads that someone's latest verdict or comment is about, and that have not been compared."""
    reviews = pull.reviews.filter(reviewer__is_bot=False).exclude(reviewer=pull.author_id).exclude(head="")
    latest = {
        (review.reviewer_id, review.verdict == Review.Verdict.COMMENT): review.head for review in reviews
    }
    if not (heads := set(latest.values()) - {pull.head}):
        return set()
    return heads - set(
        Comparison.objects.filter(revision=pull.revision_id).values_list("since_head", flat=True)
    )


def compare_reviewed_heads(
    pull: PullRequest, revision: Revision, mirror: Mirror, base: str, base_tip: str
) -> None:
    for head in heads_to_compare(pull):
        old_base = _read_old_head(pull, mirror, head, base_tip)
        old, new = (old_base, head), (base, revision.head)
        edits = merges.edits_between(mirror.repo, old, new, settings.LIMITS) if old_base else ()
        with transaction.atomic():
            locked = PullRequest.objects.locked(pull.pk)
            diffs.store_comparison(locked, revision, head, edits, "" if old_base else _GONE)


def _read_old_head(pull: PullRequest, mirror: Mirror, head: str, base_tip: str) -> str:
    """Its merge base, or nothing if it is gone. One from before the first sync is fingerprinted here."""
    if not mirror.fetch_commit(head):
        return ""
    if known := pull.revisions.filter(head=head).exclude(exact_fingerprint="").last():
        return known.base if mirror.fetch_commit(known.base) else ""
    base = mirror.repo.merge_base(base_tip, head)
    if base:
        mirror.keep(head)
        revision, _ = pull.revisions.get_or_create(head=head, base_branch=pull.base_branch)
        store_fingerprints(revision, Change.between(mirror.repo, base, head, settings.LIMITS))
    return base or ""


def moves_to(pull: PullRequest, revision: Revision, mirror: Mirror, change: Change) -> Moves:
    """Where the lines of the earlier findings have gone."""
    previous = following.predecessor(pull, revision)
    findings = [row.as_value() for row in following.standing(previous)]
    if previous is None or not findings:
        return Moves()
    if mirror.fetch_commit(previous.head):
        moves = Moves.between(mirror.repo, previous.head, change, findings, settings.LIMITS)
    else:
        moves = Moves.by_excerpts(mirror.repo, change, findings, settings.LIMITS)
    for finding in findings:
        moves.move(finding)  # It remembers the answer, so the search is not made under the lock.
    return moves


def store_fingerprints(revision: Revision, change: Change) -> None:
    fingerprints = diff_fingerprints(change)
    revision.base = change.base
    revision.exact_fingerprint = fingerprints.exact
    revision.changed_lines_fingerprint = fingerprints.changed_lines
    revision.save(update_fields=["base", "exact_fingerprint", "changed_lines_fingerprint"])
