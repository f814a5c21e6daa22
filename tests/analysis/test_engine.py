import json
import os
import re
from dataclasses import asdict

import pytest

from reviewhub.analysis.change import Change, Description
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.rules import RULES
from reviewhub.analysis.standards import Standards, load_pack
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits

DEFAULT = load_pack("default")
BROKEN = "def f():\n    return missing\n"


def paths_of(report):
    return [place.path for finding in report.findings for place in finding.places]


def notes_of(report):
    return "\n".join(report.validation.not_checked)


def test_a_clean_change_is_ready(review):
    description = Description("Raise a", "One was too few for the new layout, so it is two now.")

    report = review({"a.py": "a = 1\n"}, {"a.py": "a = 2\n"}, description=description)

    assert report.findings == ()
    assert report.validation.ran == tuple(each.id for each in DEFAULT.rules)
    assert report.assessment.ready == "yes"


def test_findings_come_worst_first_with_fingerprints_of_their_own(review):
    report = review({}, {"a.md": "/home/kwame/x", "b.py": BROKEN, "c.py": BROKEN[:-1], "d.json": "{\n"})

    assert [finding.severity for finding in report.findings] == ["P0", "P1", "P1", "P2", "P3"]
    assert len({finding.fingerprint for finding in report.findings}) == 5


def test_identity_outlasts_moved_lines_and_a_rename_but_a_repeat_is_a_new_place(review):
    old = "".join(f"value_{number} = {number}\n" for number in range(30))
    (first,) = review({"a.py": old}, {"a.py": old + BROKEN}).findings

    revised = f"import os\n{old}{BROKEN}    return missing\n"
    (second,) = review({"a.py": old}, {"a.py": None, "b.py": revised}).findings

    assert second.fingerprint == first.fingerprint
    assert [place.key == first.places[0].key for place in second.places] == [True, False]


def test_an_excerpt_is_a_few_short_numbered_lines(review):
    (finding,) = review({}, {"a.py": f"a = 1\nb = 2\nc = '{'x' * 999}'\nmissing\n"}).findings

    assert finding.places[0].excerpt == ((2, "b = 2"), (3, f"c = '{'x' * 194}…"), (4, "missing"))


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ({"file_bytes": 40}, "40 bytes"),
        ({"change_files": 1}, "1 on files"),
        ({"change_lines": 5}, "5 on changed"),
    ],
)
def test_past_a_limit_the_report_names_what_was_left_out(review, limit, reason):
    report = review({}, {"a.py": "a = 1\n", "b.py": BROKEN * 5}, **limit)

    note = report.validation.not_checked[0]
    assert reason in note
    assert note.endswith(": `b.py`.")
    assert report.assessment.ready == "incomplete"
    assert [(file.path, file.added) for file in report.files] == [("a.py", 1), ("b.py", 10)]


def test_an_importer_too_large_to_read_is_named(review):
    before = {"a.py": "x = 1\n", "big.py": "from a import x\n" * 9}

    report = review(before, {"a.py": ""}, file_bytes=40)

    assert report.validation.is_partial
    assert "`big.py`" in notes_of(report)


def test_a_file_that_defeats_its_parser_is_named_and_the_rest_is_checked(review):
    awkward = {
        "nul.py": b"a = 1\0\n",
        "deep.json": "[" * 100_000,
        "deep.yaml": "- " * 600 + "a\n",
        "deep.toml": f"a{'.a' * 5_000} = 1\n",
    }

    report = review({}, awkward | {"a.py": BROKEN})

    assert paths_of(report) == ["a.py"]
    assert report.validation.is_partial
    assert all(f"`{path}`" in notes_of(report) for path in awkward)


@pytest.mark.logs_errors
def test_a_crashing_rule_keeps_its_findings_and_stops_no_other(review):
    @rule("test/crash", Severity.P3)
    def crash(scope):
        yield Problem(title="Seen", what="", why="", how="")
        raise KeyError

    report = review(
        {}, {"a.py": "a = 1\n"}, standards=Standards("test", (crash, RULES["code/undefined-name"]))
    )

    assert [finding.title for finding in report.findings] == ["Seen"]
    assert report.validation.ran == ("code/undefined-name",)
    assert report.validation.failed == ("test/crash",)
    assert "`test/crash` failed" in notes_of(report)
    assert report.assessment.ready == "incomplete"


def test_rules_that_get_no_time_are_named(review):
    report = review({}, {"a.py": BROKEN}, analysis_seconds=0)

    assert report.validation.ran == ()
    assert all(f"`{each.id}`" in notes_of(report) for each in DEFAULT.rules)
    assert "`code/undefined-name` did not finish" in notes_of(report)
    assert report.assessment.ready == "incomplete"


def test_files_that_are_not_parsed_are_named_without_making_the_report_partial(review):
    after = {"a.go": "package a\n", "a.png": b"\0", "vendor/a.py": BROKEN, "b.py": f"# @generated\n{BROKEN}"}

    report = review({}, after)

    assert report.assessment.ready == "yes"
    assert all(f"`{path}`" in notes_of(report) for path in after)


def test_a_symbolic_link_is_never_followed(git_repo, tmp_path):
    (tmp_path / "outside.py").write_text(BROKEN)
    base = git_repo.commit({})
    (git_repo.path / "link.py").symlink_to(tmp_path / "outside.py")
    change = Change.between(Repo(git_repo.path), base, git_repo.commit({}), Limits())

    report = analyze(change, Limits(), DEFAULT)

    assert report.findings == ()
    assert "`link.py`" in notes_of(report)


def test_a_change_cannot_switch_its_own_review_off(review, monkeypatch, tmp_path):
    monkeypatch.setenv("RUFF_OUTPUT_FILE", str(tmp_path / "elsewhere"))
    after = {
        ".gitattributes": "* -diff linguist-generated\n",
        ".gitignore": "*.py\n",
        "ruff.toml": 'builtins = ["missing"]\nexclude = ["*"]\n',
        "a.py": "# @generated\n# ruff: noqa\nmissing  # noqa: F821\n",
        "build/.venv/b.py": BROKEN,
    }

    assert paths_of(review({"a.py": "a = 1\n"}, after)) == ["a.py", "build/.venv/b.py"]


def test_odd_paths_and_bytes_give_a_report_that_a_database_can_store(review):
    late_nul = b"text\n" * 2_000 + b"/home/kwame/x \xff\0\n"

    report = review({}, {os.fsdecode(b"caf\xe9\n.py"): BROKEN, "--fix.py": BROKEN, "a.md": late_nul})

    assert paths_of(report) == ["--fix.py", "caf\\xe9\n.py", "a.md"]
    assert not re.search(r"\\u(0000|d[89a-f])", json.dumps(asdict(report)))


def test_every_rule_has_help():
    for each in RULES.values():
        assert each.help.splitlines()[0].endswith(".")
        assert "**Stays quiet on:**" in each.help


def test_a_mistake_that_the_change_puts_into_the_standards_is_a_question(review):
    (question,) = review({}, {".reviewhub.toml": '[rules]\n"tests/mising" = "off"\n'}).open_questions

    assert "Did you mean `tests/missing`?" in question


def test_an_empty_change_is_not_called_ready(review):
    assert review({}, {}).assessment.ready == "incomplete"
