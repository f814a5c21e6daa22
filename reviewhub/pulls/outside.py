"""Stores what a tool or a model found, beside the rules' findings. The caller holds the lock."""

from collections.abc import Sequence

from reviewhub.analysis import report
from reviewhub.analysis.following.outside import Run, settle
from reviewhub.analysis.following.pushes import Outcome
from reviewhub.analysis.following.renames import Renames
from reviewhub.analysis.report import FindingSource
from reviewhub.pulls import analyses, following
from reviewhub.pulls.masking import masker_for
from reviewhub.pulls.models import PullRequest, Revision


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
    its_own = following.origin(source, name)
    distinct = list({each.fingerprint: each for each in reversed(findings)}.values())[::-1]
    run = Run(following.recalled(revision, distinct, its_own), is_complete, following.unseen_paths(revision))

    rows, formers = following.rows_of(revision, its_own), revision.former_findings.filter(its_own)
    before = Outcome(
        present=[row.as_followed() for row in rows],
        resolved=[row.as_followed() for row in formers if row.is_resolved],
        unverified=[row.as_followed() for row in formers if not row.is_resolved],
    )
    revision.refresh_from_db(fields=["renamed"])  # An analysis may have ended while the run was made.
    following.store(revision, its_own, settle(before, run, Renames(revision.renamed)), mask, rows)
    revision.outside_runs.update_or_create(
        source=source, name=name, defaults={"note": mask(note), "is_complete": is_complete}
    )
    analyses.summarise(pull)
