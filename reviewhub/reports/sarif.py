"""The report as SARIF 2.1.0, for code scanning services and editors."""

import json
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from reviewhub.analysis.report import Finding, FindingStatus, Place, Report, Severity
from reviewhub.analysis.rule import Rule
from reviewhub.git.text import encode_path
from reviewhub.reports import prose
from reviewhub.reports.since import Entry

Json = dict[str, Any]

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ROOT = "SRCROOT"
_LEVELS = {Severity.P0: "error", Severity.P1: "error", Severity.P2: "warning", Severity.P3: "note"}


def as_sarif(report: Report, rules: Sequence[Rule]) -> str:
    """`rules` are those of the standards that the report was made with."""
    positions = {rule.id: index for index, rule in enumerate(rules)}
    validation, assessment = report.validation, report.assessment
    level = "warning" if validation.is_partial else "note"
    unverified = (f"Not checked again: {Entry(finding)}" for finding in report.unverified)
    states = [(finding, _baseline_state(finding)) for finding in report.findings]
    states += ((finding, "absent") for finding in report.resolved)
    run = {
        "tool": {"driver": {"name": "ReviewHub", "rules": [_rule(rule) for rule in rules]}},
        "originalUriBaseIds": {_ROOT: {"description": {"text": "The top of the repository."}}},
        "invocations": [
            {
                "executionSuccessful": not validation.failed,
                "toolExecutionNotifications": [
                    {"level": level, "message": _message(note)}
                    for note in (*validation.outside, *validation.not_checked, *unverified)
                ],
            }
        ],
        "results": [
            _result(finding, positions.get(finding.rule, -1), report)
            | ({"baselineState": state} if report.since else {})
            for finding, state in states
            if report.since or state != "absent"
        ],
        "properties": {
            "base": report.base,
            "head": report.head,
            "since": report.since or None,
            "standards": validation.standards,
            "summary": report.summary,
            "openQuestions": report.open_questions,
            "commands": validation.commands,
            "assessment": {"ready": assessment.ready, "reason": assessment.reason},
        },
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(rule: Rule) -> Json:
    return {
        "id": rule.id,
        "shortDescription": _message(rule.summary),
        "fullDescription": _message(rule.summary),
        "help": _message(rule.help) | {"markdown": _without_placeholders(rule.help)},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        "properties": {"severity": rule.severity},
    }


def _result(finding: Finding, rule_index: int, report: Report) -> Json:
    lines = [
        prose.headline(finding),
        *(f"{label}: {text}" for label, text in prose.explanation(finding).items()),
    ]
    places = finding.places or _stand_in(report)
    if not finding.places:
        lines.append("This is about the whole change.")
    result = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": "note" if finding.is_advisory else _LEVELS[finding.severity],
        "message": _message("\n".join(map(prose.printable, lines))),
        "locations": [_location(place) for place in places[:1]],
        "relatedLocations": [
            {"id": number, **_location(place)} for number, place in enumerate(places[1:], 1)
        ],
        "partialFingerprints": {"reviewhub/v1": finding.fingerprint},
        "properties": {"severity": finding.severity, "wholeChange": not finding.places},
    }
    if finding.status is FindingStatus.DISMISSED:
        result["suppressions"] = [{"kind": "external"}]
    return result


def _baseline_state(finding: Finding) -> str:
    if finding.status is FindingStatus.NEW:
        return "new"
    return "updated" if finding.places_fixed or finding.is_outdated else "unchanged"


def _stand_in(report: Report) -> tuple[Place, ...]:
    """GitHub takes no result without a location. A file with added lines is sure to be in the head."""
    files = sorted(report.files, key=lambda file: not file.added)
    return tuple(Place(file.path, 1, 1, "", ()) for file in files[:1])


def _location(place: Place) -> Json:
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(encode_path(place.path)), "uriBaseId": _ROOT},
            "region": {"startLine": place.line, "endLine": place.end_line},
        }
    }


def _message(text: str) -> Json:
    if "](" in text:  # Even in plain text, SARIF reads `[text](target)` as a link.
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": _without_placeholders(text)}


def _without_placeholders(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
