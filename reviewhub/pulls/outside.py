"""Stores what a tool or a model found, beside the rules' findings. The caller holds the lock."""

from collections.abc import Sequence

from reviewhub.analysis import report
from reviewhub.analysis.report import FindingSource
from reviewhub.pulls import analyses
from reviewhub.pulls.masking import mask_fields, masker_for
from reviewhub.pulls.models import Finding, PullRequest, Revision


def store_run(
    pull: PullRequest,
    revision: Revision,
    source: FindingSource,
    name: str,
    findings: Sequence[report.Finding],
    *,
    note: str,
    is_complete: bool,
) -> None:
    """A complete run replaces that source's findings, and another adds to them. Confirmed ones stay."""
    texts = [text for each in findings for text in (each.title, each.what, each.why, each.how)]
    mask = masker_for(pull, [note, *texts])
    known = set(revision.previous.findings.values_list("fingerprint", flat=True) if revision.previous else ())
    if is_complete:
        revision.findings.filter(source=source, source_name=name, vouched_by=None).delete()
    rows = [
        Finding.from_value(each, revision=revision, is_new=each.fingerprint not in known) for each in findings
    ]
    for row in rows:
        mask_fields(row, Finding.TEXTS, mask)
    Finding.objects.bulk_create(rows, batch_size=200, ignore_conflicts=True)
    revision.outside_runs.update_or_create(
        source=source, name=name, defaults={"note": mask(note), "is_complete": is_complete}
    )
    analyses.summarise(pull)
