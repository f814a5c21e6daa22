"""Fingerprints the diffs that people reviewed, so that an approval can follow its diff across pushes."""

from django.conf import settings

from reviewhub.analysis.change import Change
from reviewhub.analysis.fingerprints import diff_fingerprints
from reviewhub.git.mirror import Mirror
from reviewhub.pulls.models import PullRequest, Review, Revision


def heads_to_compare(pull: PullRequest) -> set[str]:
    """Older heads that someone's latest verdict or comment is about, and that were never read."""
    reviews = pull.reviews.filter(reviewer__is_bot=False).exclude(reviewer=pull.author_id).exclude(head="")
    latest = {
        (review.reviewer_id, review.verdict == Review.Verdict.COMMENT): review.head for review in reviews
    }
    if not (heads := set(latest.values()) - {pull.head}):
        return set()
    tried = pull.revisions.exclude(exact_fingerprint="", error="")
    return heads - set(tried.values_list("head", flat=True))


def compare_reviewed_heads(pull: PullRequest, mirror: Mirror, base_tip: str) -> None:
    for head in heads_to_compare(pull):
        revision, _ = pull.revisions.get_or_create(head=head, base_branch=pull.base_branch)
        base = mirror.repo.merge_base(base_tip, head) if mirror.fetch_commit(head) else None
        if base is None:
            revision.error = "This head can no longer be fetched."
            revision.save(update_fields=["error"])
        else:
            store_fingerprints(revision, Change.between(mirror.repo, base, head, settings.LIMITS))


def store_fingerprints(revision: Revision, change: Change) -> None:
    fingerprints = diff_fingerprints(change)
    revision.base = change.base
    revision.exact_fingerprint = fingerprints.exact
    revision.changed_lines_fingerprint = fingerprints.changed_lines
    revision.save(update_fields=["base", "exact_fingerprint", "changed_lines_fingerprint"])
