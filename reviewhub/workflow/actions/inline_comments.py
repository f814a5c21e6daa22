"""A step of giving a review: turning the findings that were chosen for it into its comments."""

from collections.abc import Collection, Mapping

from django.conf import settings

from reviewhub.analysis.placing import ShownLines
from reviewhub.pulls import analyses, lines
from reviewhub.pulls.models import Finding, InlineComment, PullRequest
from reviewhub.workflow.refusals import Invalid

MOST_FINDINGS = 50  # GitHub must make all their threads within one request's ten seconds.


def drafted(pull: PullRequest, fingerprints: Collection[str], body: str) -> list[InlineComment]:
    """Worst first, and not yet saved."""
    if not (wanted := set(fingerprints)):
        return []
    if len(wanted) > MOST_FINDINGS:
        raise Invalid(f"A review takes at most {MOST_FINDINGS} findings. Send the rest with another.")
    chosen = [each for each in analyses.current_findings(pull) if each.fingerprint in wanted]
    if len(chosen) < len(wanted) or any(finding.dismissal_id for finding in chosen):
        raise Invalid("A chosen finding is not open on this head. Check the choice, and send it again.")
    if advisory := next((finding for finding in chosen if finding.is_advisory), None):
        raise Invalid(f"“{advisory.title}” is only the model’s advice. Confirm it before you send it.")
    # All of it has to fit in the review's body, should GitHub refuse the positions.
    length = len(body) + sum(len(getattr(each, name)) for each in chosen for name in InlineComment.TEXTS)
    if length > (limit := settings.LIMITS.note_characters):
        raise Invalid(f"With its findings the review has over {limit:,} characters. Choose fewer.")
    shown = lines.in_diff(pull, {place.path for finding in chosen for place in finding.places})
    return [_comment(pull, finding, shown) for finding in chosen]


def _comment(pull: PullRequest, finding: Finding, shown: Mapping[str, ShownLines]) -> InlineComment:
    """It stands at the first of the finding's places that the diff shows."""
    comment = InlineComment(
        pull=pull,
        fingerprint=finding.fingerprint,
        severity=finding.severity,
        source=finding.source,
        provenance=finding.as_value().provenance or f"Rule {finding.rule}",
        **{name: getattr(finding, name) for name in InlineComment.TEXTS},
    )
    in_diff = (shown[p.path].place(p.line, p.end_line) for p in finding.places if p.path in shown)
    place = next(filter(None, in_diff), None)
    comment.is_in_diff = place is not None
    if place := place or next(iter(finding.places), None):
        comment.path, comment.line, comment.end_line = place.path, place.line, place.end_line
        comment.also = [
            f"{p.path}:{p.line}" for p in finding.places if (p.path, p.line) != (place.path, place.line)
        ]
    return comment
