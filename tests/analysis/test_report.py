import pytest

from reviewhub.analysis.report import FileStat, Finding, FindingStatus, Report, Severity, Validation


def report_of(*severities, status=FindingStatus.NEW, is_partial=False):
    findings = tuple(Finding("id", "rule", Severity(each), "", (), "", "", "", status) for each in severities)
    return Report("base", "head", (FileStat("a.py", 3, 1),), findings, Validation((), (), is_partial))


@pytest.mark.parametrize(
    ("severities", "complete", "partial"),
    [
        ([], "yes", "incomplete"),
        (["P3"], "yes", "incomplete"),
        (["P2"], "with-fixes", "with-fixes"),
        (["P1", "P3"], "with-fixes", "with-fixes"),
        (["P2", "P0"], "no", "no"),
    ],
)
def test_the_worst_finding_decides_the_assessment(severities, complete, partial):
    assert report_of(*severities).assessment.ready == complete
    assert report_of(*severities, is_partial=True).assessment.ready == partial


def test_dismissed_findings_do_not_count():
    report = report_of("P0", status=FindingStatus.DISMISSED)

    assert report.assessment.ready == "yes"
    assert report.summary.endswith("No open findings.")


def test_the_summary_gives_the_size_the_findings_and_any_gap():
    assert report_of("P3", "P0", "P3", is_partial=True).summary == (
        "1 file changed (+3 -1). 3 findings: 1 critical, 2 low. Part of the change was not checked."
    )


def test_only_p0_and_p1_block():
    assert [severity for severity in Severity if severity.is_blocking] == ["P0", "P1"]
