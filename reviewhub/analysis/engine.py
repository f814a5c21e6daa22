"""Runs the rules over a change and accounts for whatever they could not check."""

import logging
from collections.abc import Iterator

from reviewhub.analysis.change import Change
from reviewhub.analysis.findings import to_findings
from reviewhub.analysis.report import FileStat, Finding, Report, Validation
from reviewhub.analysis.rule import Problem
from reviewhub.analysis.scope import OutOfTime, Scope
from reviewhub.analysis.standards import DEFAULT, Standards
from reviewhub.analysis.wording import listing
from reviewhub.git.command import GitTimeout
from reviewhub.limits import Limits

logger = logging.getLogger(__name__)

_NAMES_IN_A_REMARK = 20


def analyze(change: Change, limits: Limits, standards: Standards = DEFAULT) -> Report:
    """A rule that crashes or runs out of time makes the report partial, and what it had found is kept."""
    scope = Scope(change, limits)
    findings: list[Finding] = []
    ran: list[str] = []
    gaps: list[str] = []
    for rule in standards.rules:
        problems: list[Problem] = []
        try:
            scope.seconds_left()
            problems.extend(rule.check(scope))
        except (OutOfTime, GitTimeout):
            gaps.append(f"`{rule.id}` did not finish within the limit of {limits.analysis_seconds} seconds.")
        except Exception as error:
            logger.exception("The rule %s failed on %s..%s", rule.id, change.base, change.head)
            gaps.append(f"`{rule.id}` failed with an internal error ({type(error).__name__}).")
        else:
            ran.append(rule.id)
        findings += to_findings(rule, problems, scope)

    gaps += (f"{reason}: {listing(sorted(left), most=None)}." for reason, left in scope.left_out.items())
    return Report(
        base=change.base,
        head=change.head,
        files=tuple(FileStat(file.path, file.added, file.removed) for file in change.files),
        findings=tuple(sorted(findings, key=lambda finding: finding.severity)),
        validation=Validation(tuple(ran), (*gaps, *_remarks(scope)), is_partial=bool(gaps)),
    )


def _remarks(scope: Scope) -> Iterator[str]:
    """Files that get less than a full check by design, which does not make a report partial."""
    written = [file for file in scope.files if file.head]
    groups = {
        "Checked as plain text only, because their language is not parsed": [
            file.path for file in written if file.is_authored and not file.language.is_parsed
        ],
        "Generated or vendored, so checked for private paths only": [
            file.path for file in written if not file.is_authored
        ],
        "Binary files, links and submodules are not read": [
            diff.path
            for diff in scope.change.files
            if diff.new and (diff.is_binary or not diff.new.is_regular_file)
        ],
    }
    for remark, group in groups.items():
        if group:
            yield f"{remark}: {listing(group, most=_NAMES_IN_A_REMARK)}."
