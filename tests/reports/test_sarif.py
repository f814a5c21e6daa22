import json
from dataclasses import replace
from pathlib import Path

import jsonschema

from reviewhub.analysis.report import FileStat, Finding, FindingStatus, Place, Report, Severity, Validation
from reviewhub.analysis.standards import load_pack
from reviewhub.reports.sarif import as_sarif
from tests.support.needs import need

SCHEMA_FILE = Path(__file__).parents[2] / ".cache/sarif-schema/schema.json"
RULES = load_pack("default").rules
PLACES = (Place("my docs/é#1:.py", 17, 18, "one", ()), Place("caf\\xe9.py", 12, 12, "two", ()))
PLACED = Finding("f1", "code/broken-import", Severity.P0, "Title", PLACES, "{0} [a](b)", "Why.", "How.")
WHOLE = replace(PLACED, fingerprint="f2", severity=Severity.P3, places=(), status=FindingStatus.DISMISSED)
REPORT = Report(
    "base",
    "head",
    (FileStat("gone.py", 0, 1), FileStat("a.py", 3, 1)),
    (PLACED, WHOLE),
    Validation((), ("`code/x` failed.",), True, failed=("code/x",), commands=("make",)),
)


def run_of(report):
    (run,) = json.loads(as_sarif(report, RULES))["runs"]
    return run


def uris(locations):
    return [location["physicalLocation"]["artifactLocation"]["uri"] for location in locations]


def test_it_passes_the_published_schema():
    need(SCHEMA_FILE.exists(), f"the SARIF schema in {SCHEMA_FILE}")
    validator = jsonschema.Draft4Validator(json.loads(SCHEMA_FILE.read_text(encoding="utf-8-sig")))
    reports = (REPORT, replace(REPORT, findings=()), replace(REPORT, files=(), findings=(WHOLE,)))

    logs = [json.loads(as_sarif(report, RULES)) for report in reports]

    assert [error.message for log in logs for error in validator.iter_errors(log)] == []
    assert not validator.is_valid(logs[0] | {"runs": [{"results": []}]})


def test_a_result_has_its_rule_its_places_and_its_fingerprint():
    run = run_of(REPORT)

    result = run["results"][0]
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert rule["id"] == result["ruleId"] == "code/broken-import"
    assert rule["help"]["markdown"].startswith(rule["shortDescription"]["text"])
    assert (result["level"], result["partialFingerprints"]) == ("error", {"reviewhub/v1": "f1"})
    assert uris(result["locations"]) == ["my%20docs/%C3%A9%231%3A.py"]
    assert uris(result["relatedLocations"]) == ["caf%E9.py"]
    assert result["locations"][0]["physicalLocation"]["region"] == {"startLine": 17, "endLine": 18}


def test_an_authors_text_is_neither_a_placeholder_nor_a_link():
    assert r"What: {{0}} \[a\](b)" in run_of(REPORT)["results"][0]["message"]["text"]


def test_a_finding_about_the_whole_change_is_shown_on_a_file_of_the_head():
    result = run_of(REPORT)["results"][1]

    assert uris(result["locations"]) == ["a.py"]
    assert result["message"]["text"].endswith("This is about the whole change.")


def test_what_was_not_checked_is_notified():
    (invocation,) = run_of(REPORT)["invocations"]

    assert invocation == {
        "executionSuccessful": False,
        "toolExecutionNotifications": [{"level": "warning", "message": {"text": "`code/x` failed."}}],
    }
