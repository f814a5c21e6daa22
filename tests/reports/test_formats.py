from dataclasses import replace
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reviewhub.analysis.report import FileStat, Finding, Place, Report, Severity, Validation
from reviewhub.reports.json import as_dict
from reviewhub.reports.markdown import as_markdown
from reviewhub.reports.text import as_text

PLACES = (Place("a.py", 17, 18, "one", ()), Place("b.py", 12, 12, "two", ()))
FINDING = Finding("f1", "code/x", Severity.P0, "Title [bold]", PLACES, "What.", "Why.", "How.")
REPORT = Report("base", "head", (FileStat("a.py", 3, 1),), (FINDING,), Validation(("code/x",), (), False))


def test_json_keeps_its_published_shape():
    assert as_dict(REPORT) == {
        "version": 1,
        "base": "base",
        "head": "head",
        "files": [{"path": "a.py", "added": 3, "removed": 1}],
        "findings": [
            {
                "fingerprint": "f1",
                "rule": "code/x",
                "severity": "P0",
                "title": "Title [bold]",
                "path": "a.py",
                "line": 17,
                "end_line": 18,
                "also": [{"path": "b.py", "line": 12, "end_line": 12}],
                "what": "What.",
                "why": "Why.",
                "how": "How.",
                "status": "new",
                "source": "rule",
                "source_name": None,
                "vouched_by": None,
                "advisory": False,
                "outdated": False,
                "fixed_by": None,
                "places_fixed": 0,
            }
        ],
        "resolved": [],
        "since": None,
        "unverified": [],
        "renamed": [],
        "open_questions": [],
        "summary": REPORT.summary,
        "validation": {
            "ran": ["code/x"],
            "not_checked": [],
            "files_checked": 1,
            "failed": [],
            "outside": [],
            "commands": [],
        },
        "assessment": {"ready": "no", "reason": REPORT.assessment.reason},
    }


def test_a_finding_about_the_whole_change_has_no_place():
    report = replace(REPORT, findings=(replace(FINDING, places=()),))

    (finding,) = as_dict(report)["findings"]

    assert (finding["path"], finding["line"], finding["also"]) == (None, None, [])
    assert "File: the whole change" in as_text(report)


def test_text_leads_with_findings_and_ends_with_the_assessment():
    text = as_text(replace(REPORT, open_questions=("Is it?",)), Path("/project"))

    finding, *closing = text.split("\n\n")
    assert finding.splitlines()[:6] == [
        "[P0] Title [bold]",
        "File: /project/a.py:17",
        "Also: /project/b.py:12",
        "What: What.",
        "Why: Why.",
        "How: How.",
    ]
    headings = [section.splitlines()[0] for section in closing]
    assert headings == ["Open Questions", "Summary", "Validation Notes", "Assessment"]
    assert "Ready to merge? No." in closing[-1]


def test_a_partial_report_does_not_read_as_an_all_clear():
    report = replace(REPORT, findings=(), validation=Validation((), ("Too large: `a.py`.",), True))

    text = as_text(report)

    assert text.startswith("No issues found in the part that was checked.")
    assert "- Too large: `a.py`." in text
    assert "Ready to merge? Incomplete." in text


@given(st.text(st.characters(categories=["Cc", "Cf", "Zl", "Zp", "Ll"]), min_size=1))
def test_nothing_from_the_change_can_add_a_line_or_control_the_terminal(odd):
    finding = replace(FINDING, title=odd, what=odd, places=(replace(PLACES[0], path=odd), PLACES[1]))

    lines = as_text(replace(REPORT, findings=(finding,))).split("\n")

    assert len(lines) == len(as_text(REPORT).split("\n"))
    assert all(line.isprintable() for line in lines)


def test_no_findings_says_so_with_the_risk_and_what_to_run():
    validation = Validation(("code/x",), (), False, commands=("make check",), standards="the pack `vllm`")

    text = as_text(replace(REPORT, findings=(), validation=validation))

    assert text.startswith("No issues found. Remaining risk: no test")
    assert "Open Questions" not in text
    assert "- Standards: the pack `vllm`.\n- Rules run: code/x.\n- Still to run:\n    make check\n" in text


def test_markdown_has_the_same_parts_and_keeps_code_as_code():
    finding = replace(FINDING, what="`a_b` is *gone*, says @bob in #12.")

    html = MarkdownIt().render(as_markdown(replace(REPORT, findings=(finding,))))

    assert "<h3>[P0] Title [bold]</h3>" in html
    assert "<strong>Also:</strong> <code>b.py:12</code>" in html
    assert "<code>a_b</code> is *gone*, says @\u200bbob in #\u200b12." in html
    assert html.index("Summary") < html.index("Validation Notes") < html.index("Ready to merge? No.")


MARKUP = [
    "`",
    "``",
    "\\",
    "*",
    "_",
    "~~",
    "[a](b)",
    "![",
    "<b>",
    "&lt;",
    "\n",
    "# ",
    "- ",
    "1. ",
    "    ",
    "---",
    "a",
]


@given(st.lists(st.sampled_from(MARKUP), max_size=8).map("".join))
def test_nothing_from_the_change_becomes_markdown(odd):
    def structure(text):
        places = (replace(PLACES[0], path=text),)
        finding = replace(FINDING, title=text, what=f"In `{text}` {text}", places=places)
        validation = Validation((), (text,), False, commands=(f"run {text}",))
        report = replace(REPORT, findings=(finding,), validation=validation, open_questions=(text,))
        tokens = MarkdownIt().enable("strikethrough").parse(as_markdown(report))
        kinds = (each.type for token in tokens for each in [token, *(token.children or [])])
        return [kind for kind in kinds if kind not in ("text", "code_inline")]

    assert structure(f"{odd}.") == structure("plain")
