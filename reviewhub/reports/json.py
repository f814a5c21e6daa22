"""The report as scripts read it. Keys may be added, but never renamed or dropped."""

import json
from typing import Any

from reviewhub.analysis.report import Finding, Place, Report

VERSION = 1
_WHOLE_CHANGE = {"path": None, "line": None, "end_line": None}


def as_json(report: Report) -> str:
    return json.dumps(as_dict(report), indent=2) + "\n"


def as_dict(report: Report) -> dict[str, Any]:
    assessment = report.assessment
    return {
        "version": VERSION,
        "base": report.base,
        "head": report.head,
        "files": [{"path": file.path, "added": file.added, "removed": file.removed} for file in report.files],
        "findings": [_finding(finding) for finding in report.findings],
        "resolved": [_finding(finding) for finding in report.resolved],
        "since": report.since or None,
        "unverified": [_finding(finding) for finding in report.unverified],
        "renamed": [{"from": old, "to": new} for old, new in report.renamed],
        "open_questions": list(report.open_questions),
        "summary": report.summary,
        "validation": {
            "ran": list(report.validation.ran),
            "not_checked": list(report.validation.not_checked),
            "files_checked": report.files_checked,
            "failed": list(report.validation.failed),
            "outside": list(report.validation.outside),
            "commands": list(report.validation.commands),
            **({"standards": report.validation.standards} if report.validation.standards else {}),
        },
        "assessment": {"ready": assessment.ready.value, "reason": assessment.reason},
    }


def _finding(finding: Finding) -> dict[str, Any]:
    first, *others = [_place(place) for place in finding.places] or [_WHOLE_CHANGE]
    return {
        "fingerprint": finding.fingerprint,
        "rule": finding.rule,
        "severity": finding.severity.value,
        "title": finding.title,
        **first,
        "also": others,
        "what": finding.what,
        "why": finding.why,
        "how": finding.how,
        "status": finding.status.value,
        "source": finding.source.value,
        "source_name": finding.source_name or None,
        "vouched_by": finding.vouched_by or None,
        "advisory": finding.is_advisory,
        "outdated": finding.is_outdated,
        "fixed_by": finding.fixed_by or None,
        "places_fixed": finding.places_fixed,
    }


def _place(place: Place) -> dict[str, Any]:
    return {"path": place.path, "line": place.line, "end_line": place.end_line}
