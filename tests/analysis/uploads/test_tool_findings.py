from pathlib import Path

import pytest

from reviewhub.analysis.secrets import MASK, Masker
from reviewhub.analysis.uploads.outcome import MOST_FINDINGS, MOST_PLACES, outcome_of
from reviewhub.analysis.uploads.reading import read_sarif
from reviewhub.analysis.uploads.selection import Changed
from reviewhub.analysis.uploads.texts import LONGEST_SHOWN
from reviewhub.analysis.uploads.values import Options
from tests.support.credentials import GITHUB_TOKEN
from tests.support.sarif import log, result, run

SAMPLE = Path(__file__).parent / "sample"
EDITED = Changed("a.py", "", "@@ -1,4 +1,5 @@\n one\n two\n+three\n four\n five\n")


def added(path, text="one\ntwo\n"):
    lines = text.splitlines()
    patch = f"@@ -0,0 +1,{len(lines)} @@\n" + "".join(f"+{line}\n" for line in lines)
    return Changed(path, "", patch, is_new=True)


def outcome(*results, files=(EDITED,), others=(), root="", **more):
    (read,) = read_sarif(log(run(*results, **more)), Options(root=root))
    return outcome_of(read.masked(Masker(read.texts())), files, set(others))


def places(found):
    return [f"{place.path}:{place.line}" for finding in found.findings for place in finding.places]


def test_what_semgrep_wrote_of_c_cuda_and_rust():
    files = [added(f"src/{path.name}", path.read_text()) for path in (SAMPLE / "src").iterdir()]
    (read,) = read_sarif((SAMPLE / "semgrep.sarif").read_bytes(), Options())

    found = outcome_of(read, files, set())

    assert [(each.severity, each.rule, each.title, each.why) for each in found.findings] == [
        ("P1", "Semgrep OSS:unbounded-copy", "strcpy does not check the size of to", ""),
        ("P2", "Semgrep OSS:unchecked-cuda-call", "The result of this CUDA call is not checked", ""),
        ("P3", "Semgrep OSS:unwrap", "This panics if the value is missing", ""),
    ]
    assert places(found) == ["src/copy.c:4", "src/pool.cu:2", "src/lib.rs:2"]
    assert (found.note, found.is_complete) == ("Semgrep OSS 1.189.0: 3 results in the diff.", True)


def test_only_added_lines_are_shown_and_the_rest_is_counted():
    found = outcome(
        result(region={"startLine": 1, "endLine": 10**30}),
        result("new.py", region={}),
        *(result(line=line) for line in (2, 4, 900)),
        result(region={}),
        result("/usr/include/a.py", 3),
        result(locations=[]),
        result(line=3, kind="pass"),
        files=[EDITED, added("new.py")],
    )

    assert places(found) == ["a.py:3", "new.py:1"]
    assert found.note == (
        "lint: 2 results in the diff; 4 elsewhere; 1 outside the repository; 1 with no location; "
        "1 passed, suppressed or gone."
    )
    assert (found.is_complete, found.in_diff, found.left_out) == (True, 2, 7)


@pytest.mark.parametrize(
    ("paths", "root", "is_shown", "remark"),
    [
        (["/ci/a/util.h"], "", True, ""),
        (["/usr/src/app/a/util.h"], "", True, ""),
        (["D:\\a\\a\\a\\util.h"], "", True, ""),
        (["file:///d:/ci/a/util.h"], "D:\\ci\\", True, ""),
        (["/ci/b/a/util.h"], "", False, "taken to be `/ci/`"),
        (["/ci/b/a/util.h", "/ci/b/main.c"], "", True, ""),
        (["/ci/b/a/util.h"], "/ci/b", True, ""),
        (["/ci/build/a/util.h", "/ci/main.c", "/ci/b/a/util.h"], "", False, ""),
        (["/usr/include/a/util.h", "/ci/main.c"], "", False, "1 outside the repository"),
        (["/usr/include/a/util.h"], "", False, "No path matched"),
        (["/venv/lib/site-packages/a/util.h"], "", False, "No path matched"),
        (["/ci-cache/a/util.h"], "/ci", False, "No path matched"),
        (["util.h"], "", False, "No path matched"),
    ],
)
def test_the_checkout_is_told_from_the_files_of_the_repository(paths, root, is_shown, remark):
    found = outcome(
        *map(result, paths), files=[added("a/util.h")], others=["b/a/util.h", "main.c"], root=root
    )

    assert places(found) == ["a/util.h:1"] * is_shown
    assert remark in found.note
    assert ("taken to be" in found.note) == ("taken to be" in remark)
    assert found.is_complete == (remark != "No path matched")


def complaint(level):
    notification = {"level": level, "message": {"text": "Cannot parse a.cu"}}
    return [{"executionSuccessful": True, "toolExecutionNotifications": [notification]}]


@pytest.mark.parametrize(
    ("more", "is_complete", "remark"),
    [
        ({}, True, "0 results in the diff."),
        ({"results": None}, False, "did not finish"),
        ({"invocations": [{"executionSuccessful": False}]}, False, "did not finish"),
        ({"invocations": complaint("error")}, False, "did not finish"),
        ({"invocations": complaint("warning")}, True, "1 problem of its own: `Cannot parse a.cu`"),
        ({"results": [result("huge.cu")]}, False, "a limit kept out the diff of `huge.cu`"),
    ],
)
def test_a_run_says_when_its_silence_proves_nothing(more, is_complete, remark):
    (read,) = read_sarif(log(run() | more), Options())

    found = outcome_of(read, [Changed("huge.cu", "", "", is_omitted=True)], set())

    assert (found.is_complete, remark in found.note) == (is_complete, True)


def test_repeats_are_one_finding_which_keeps_its_identity_when_lines_move():
    def finding(shift):
        results = [
            result(line=shift + line, text=f"`x` was set on line {shift + line}") for line in (2, 1, 1)
        ]
        (only,) = outcome(*results, files=[added("a.py", "\n" * shift + "x = 1\nx = 2\n")]).findings
        return only.fingerprint, [place.key for place in only.places]

    assert finding(0) == finding(5)
    assert len(finding(0)[1]) == 2


def test_past_the_caps_the_worst_are_kept_and_the_rest_is_named():
    notes = [result(rule=f"R{number}", level="note") for number in range(MOST_FINDINGS + 1)]
    repeats = [result(line=line + 1, rule="worst") for line in range(MOST_PLACES + 3)]

    found = outcome(*notes, *repeats, files=[added("a.py", "x\n" * 200)])

    assert (len(found.findings), found.findings[0].rule) == (MOST_FINDINGS, "lint:worst")
    assert len(found.findings[0].places) == MOST_PLACES
    assert ("5 results in the diff did not fit" in found.note, found.is_complete) == (True, False)


def test_a_tools_text_is_one_bounded_masked_line_and_cannot_pose_as_a_rule():
    hostile = "a\0b\ud800\x1b[2J\u202e\nc"
    cut_secret = "x" * (LONGEST_SHOWN - 20) + f" {GITHUB_TOKEN} " + "y" * 5_000

    found = outcome(
        result(line=3, text=hostile, rule="code/broken-import"),
        result(line=3, text=cut_secret, rule="z" * 500 + "end"),
        name=f"code{hostile}" + "n" * 500,
    )

    first, second = found.findings
    assert first.title == "a\ufffdb\ufffd\ufffd[2J\ufffd c"
    assert first.rule.endswith("…:code/broken-import")
    assert (len(second.what), MASK in second.what, "ghp_" in second.what) == (LONGEST_SHOWN, True, False)
    assert (len(second.rule), second.rule[-3:]) == (100, "end")
    assert found.note.isprintable()
