"""Turns a `Report` into rows and back."""

from collections import Counter
from collections.abc import Sequence

from django.utils import timezone

from reviewhub.analysis.report import FileStat, Report, Severity, Validation
from reviewhub.git.diff import FileDiff
from reviewhub.pulls.models import Analysis, ChangedFile, Finding, PullRequest, Revision


def store_files(revision: Revision, files: Sequence[FileDiff]) -> None:
    revision.files.all().delete()
    ChangedFile.objects.bulk_create(
        (
            ChangedFile(
                revision=revision,
                path=file.path,
                old_path=file.old_path or "",
                status=file.status,
                added=file.added,
                removed=file.removed,
                is_binary=file.is_binary,
                is_omitted=file.is_omitted,
                patch=file.patch,
                patch_size=len(file.patch),
            )
            for file in files
        ),
        batch_size=200,
    )


def store_report(revision: Revision, report: Report) -> None:
    earlier = revision.pull.revisions.exclude(pk=revision.pk).exclude(analysed_at=None)
    revision.previous = earlier.order_by("analysed_at").last()
    known = set(revision.previous.findings.values_list("fingerprint", flat=True) if revision.previous else ())
    revision.findings.all().delete()
    Finding.objects.bulk_create(
        Finding.from_value(finding, revision=revision, is_new=finding.fingerprint not in known)
        for finding in report.findings
    )
    revision.analysis = Analysis.PARTIAL if report.validation.is_partial else Analysis.DONE
    revision.analysed_at = timezone.now()
    revision.rules_run = report.validation.ran
    revision.not_checked = report.validation.not_checked
    revision.open_questions = report.open_questions
    revision.error = ""
    revision.save()


def summarise(pull: PullRequest) -> None:
    """Bring the pull request's own columns into line with its current revision and its dismissals."""
    revision = pull.revisions.current().get()
    pull.analysis = revision.analysis

    files = list(revision.files.values_list("path", "old_path", "added", "removed"))
    if files or pull.is_analysed:
        pull.paths = list(dict.fromkeys(path for file in files for path in file[:2] if path))
        pull.added, pull.removed = sum(file[2] for file in files), sum(file[3] for file in files)
    else:
        # The old paths stay, as the best guide for routing until the new diff is read.
        pull.added = pull.removed = None

    counts = Counter(
        finding.severity for finding in _apply_dismissals(pull, revision) if not finding.dismissal
    )
    pull.p0, pull.p1, pull.p2, pull.p3 = (counts[level] if pull.is_analysed else None for level in Severity)
    pull.concluded_at = timezone.now()
    pull.save(update_fields=["analysis", "paths", "added", "removed", "p0", "p1", "p2", "p3", "concluded_at"])


def _apply_dismissals(pull: PullRequest, revision: Revision) -> list[Finding]:
    dismissals = {dismissal.fingerprint: dismissal for dismissal in pull.dismissals.all()}
    findings = list(revision.findings.all())
    changed = []
    for finding in findings:
        dismissal = dismissals.get(finding.fingerprint)
        before = finding.dismissal_id
        finding.dismissal = dismissal if dismissal and dismissal.covers(finding) else None
        if finding.dismissal_id != before:
            changed.append(finding)
    Finding.objects.bulk_update(changed, ["dismissal"])
    return findings


def current_findings(pull: PullRequest) -> list[Finding]:
    if not pull.is_analysed:
        return []
    return list(Finding.objects.filter(revision=pull.revision_id).select_related("dismissal__by"))


def load_report(pull: PullRequest, findings: Sequence[Finding]) -> Report | None:
    """The report on the current head, around its `current_findings`. None until it is analysed."""
    revision = pull.revision
    if revision is None or not pull.is_analysed:
        return None
    is_partial = revision.analysis == Analysis.PARTIAL
    present = {finding.fingerprint for finding in findings}
    # A finding that a partial analysis does not repeat may only have gone unchecked.
    can_tell = revision.previous_id and not is_partial
    earlier = Finding.objects.filter(revision=revision.previous_id) if can_tell else []
    return Report(
        base=revision.base,
        head=revision.head,
        files=tuple(FileStat(*file) for file in revision.files.values_list("path", "added", "removed")),
        findings=tuple(finding.as_value() for finding in findings),
        validation=Validation(tuple(revision.rules_run), tuple(revision.not_checked), is_partial),
        resolved=tuple(finding.as_value() for finding in earlier if finding.fingerprint not in present),
        open_questions=tuple(revision.open_questions),
    )
