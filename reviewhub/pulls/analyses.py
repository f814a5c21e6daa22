"""Turns a `Report` into rows and back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple

from django.db.models import Q
from django.utils import timezone

from reviewhub.analysis.change import Description
from reviewhub.analysis.fingerprints import digest
from reviewhub.analysis.following.moves import Moves
from reviewhub.analysis.following.pushes import as_earlier
from reviewhub.analysis.report import FileStat, FindingSource, Report, Severity, Validation
from reviewhub.analysis.standards import Standards
from reviewhub.analysis.wording import as_code
from reviewhub.pulls import following, outcomes, work
from reviewhub.pulls.masking import masker_for
from reviewhub.pulls.models import Analysis, Finding, OutsideRun, PullRequest, Revision, SwitchedOffRule
from reviewhub.pulls.standards import in_force, switched_off


def description_of(pull: PullRequest) -> Description | None:
    """What git gives as a title and a body is only a commit message."""
    if not pull.repository.is_on_github:
        return None
    return Description(pull.title, pull.body, tuple(pull.masked_in_description))


def description_fingerprint(pull: PullRequest) -> str:
    description = description_of(pull)
    return digest(astuple(description)) if description else ""


def is_current(pull: PullRequest) -> bool:
    """Its head was analysed by the standards in force, with its present title and description."""
    if pull.revision is None or pull.revision.is_pruned or not pull.is_analysed:
        return False
    wanted = in_force(pull.repository, pull.base_branch).standards.fingerprint, description_fingerprint(pull)
    return (pull.revision.standards_fingerprint, pull.revision.description_fingerprint) == wanted


def note_return(pull: PullRequest) -> None:
    """A head that is back is as good as new: its findings lack all that happened in between."""
    if pull.is_analysed and following.last_analysed(pull) != pull.revision:
        pull.revisions.current().update(analysis=Analysis.PENDING)
        summarise(pull)
        work.request_analysis(pull)


def store_report(
    pull: PullRequest,
    revision: Revision,
    report: Report,
    standards: Standards,
    description_fingerprint: str,
    moves: Moves,
) -> None:
    """Analysing a revision again replaces the rules' findings. `moves` are those since its predecessor."""
    is_repeat = following.last_analysed(pull) == revision
    revision.previous = following.predecessor(pull, revision)
    mask = masker_for(pull, [*report.open_questions, *report.validation.commands])
    following.store_rules(revision, report, standards, moves, mask)
    if not is_repeat:
        following.carry_outside(revision, moves, mask)
    revision.analysis = Analysis.PARTIAL if report.validation.is_partial else Analysis.DONE
    revision.analysed_at = timezone.now()
    revision.standards_source = report.validation.standards
    revision.standards_fingerprint = standards.fingerprint
    revision.description_fingerprint = description_fingerprint
    revision.searches = {rule: standards.searches[rule] for rule in report.validation.ran}
    revision.rules_run = report.validation.ran
    revision.rules_failed = report.validation.failed
    revision.left_out_paths = report.validation.left_out
    revision.unread_paths = report.validation.unread
    revision.open_questions = [mask(question) for question in report.open_questions]
    revision.commands = [mask(command) for command in report.validation.commands]
    revision.error, revision.failures, revision.is_pruned = "", 0, False
    revision.save()
    note_return(pull)  # in case its head went back during this analysis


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

    off, findings = switched_off(pull.repository_id), _apply_dismissals(pull, revision)
    counts = Counter(each.severity for each in findings if each.counts and not each.is_hidden_by(off))
    pull.p0, pull.p1, pull.p2, pull.p3 = (counts[level] if pull.is_analysed else None for level in Severity)
    pull.concluded_at = timezone.now()
    pull.save(update_fields=["analysis", "paths", "added", "removed", "p0", "p1", "p2", "p3", "concluded_at"])
    outcomes.record(pull, off)
    work.request_upkeep(pull)
    if pull.is_analysed:  # another worker may have routed it already
        work.request_auto_assignment(pull.repository)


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
    present = Finding.objects.filter(revision=pull.revision_id, fixed_by=None).exclude(_is_hidden(pull))
    return list(present.select_related("dismissal__by", "vouched_by"))


def _is_hidden(pull: PullRequest) -> Q:
    """`Finding.is_hidden_by`, for the database."""
    off = SwitchedOffRule.objects.filter(repository=pull.repository_id).values("rule")
    return Q(rule__in=off, vouched_by=None) & ~Q(source=FindingSource.RULE)


def load_report(pull: PullRequest, findings: Sequence[Finding]) -> Report | None:
    """The report on the current head, around its `current_findings`. None until it is analysed."""
    revision = pull.revision
    if revision is None or not pull.is_analysed:
        return None
    # Read now, not stored, so that the note goes as soon as the mistake is mended.
    problem = in_force(pull.repository, pull.base_branch).problem if pull.is_open else ""
    runs = list(revision.outside_runs.all())
    cut_short = [run for run in runs if not run.is_complete]
    may_have_formers = revision.since or revision.analysis == Analysis.PARTIAL
    formers = list(revision.former_findings.all()) if may_have_formers else []
    marked_fixed = revision.findings.exclude(fixed_by=None).select_related(*Finding.PEOPLE)
    resolved = [*(row for row in formers if row.is_resolved), *marked_fixed]
    return Report(
        base=revision.base,
        head=revision.head,
        files=tuple(FileStat(*file) for file in revision.files.values_list("path", "added", "removed")),
        findings=tuple(finding.as_value() for finding in findings),
        validation=Validation(
            ran=tuple(revision.rules_run),
            not_checked=tuple(
                filter(None, [problem, *revision.not_checked, *(run.note for run in cut_short)])
            ),
            is_partial=revision.analysis == Analysis.PARTIAL,
            failed=tuple(revision.rules_failed),
            commands=tuple(revision.commands),
            unread=tuple(revision.unread_paths),
            left_out=tuple(revision.left_out_paths),
            standards=revision.standards_source,
            outside=(
                *(run.note for run in runs if run.is_complete),
                *_about_carried(findings, runs),
                *(_about_hidden(pull, revision) if runs else ()),
            ),
            unfinished_tools=tuple(run.name for run in cut_short if run.source == FindingSource.TOOL),
        ),
        since=revision.since,
        renamed=tuple((old, new) for old, new in revision.renamed),
        resolved=as_earlier(row.as_value() for row in resolved),
        unverified=tuple(row.as_value() for row in formers if not row.is_resolved),
        open_questions=tuple(revision.open_questions),
    )


def _about_hidden(pull: PullRequest, revision: Revision) -> Iterator[str]:
    for rule in sorted(set(revision.findings.filter(_is_hidden(pull)).values_list("rule", flat=True))):
        yield f"The findings of {as_code(rule)} are left out, since an admin has switched it off."


def _about_carried(findings: Sequence[Finding], runs: Sequence[OutsideRun]) -> Iterator[str]:
    looked = {following.origin(run.source, run.name) for run in runs}
    carried = (each for each in findings if following.origin(each.source, each.source_name) not in looked)
    for name in sorted({each.source_name for each in carried} - {""}):
        yield f"{as_code(name)} has not looked at this head. Its findings come from an earlier one."
