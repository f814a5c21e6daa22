import io

import pytest

from reviewhub.cli import review
from reviewhub.errors import BadInput
from tests.support.reviewing import notes_in, paths_in, places_of, report_of, rules_in

FILLER = "".join(f"line_{number} = {number}\n" for number in range(20))
LENIENT = '[rules]\n"code/undefined-name" = "off"\n'


@pytest.fixture(autouse=True)
def outside_any_repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def patch(git_repo, tmp_path):
    """The last commit, which breaks an import elsewhere, and uses unbound names in an old and a new file."""
    git_repo.commit(
        {"pkg/__init__.py": "", "pkg/a.py": FILLER + "helper = 1\n", "pkg/b.py": "from pkg.a import helper\n"}
    )
    git_repo.commit({"pkg/a.py": FILLER + "other = missing\n", "pkg/new.py": "\nx = absent\n"})
    return save(git_repo, tmp_path)


def save(git_repo, folder, *options):
    git_repo.git("diff", "HEAD~", "HEAD", f"--output={folder / 'change.patch'}", *options)
    return folder / "change.patch"


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("options", [[], ["-U0"]])
@pytest.mark.parametrize(("at", "side"), [("main", "head"), ("main~", "base")])
def test_in_its_repository_a_patch_is_reviewed_like_its_commit(
    git_repo, patch, capsys, tmp_path, options, at, side
):
    expected = report_of(capsys, "main", "-C", git_repo.path)
    save(git_repo, tmp_path, *options)
    git_repo.git("checkout", at)
    untouched = files_under(git_repo.path)

    report = report_of(capsys, "--patch", patch, "-C", git_repo.path)

    assert "code/broken-import" in rules_in(report)
    assert (report["files"], report["findings"]) == (expected["files"], expected["findings"])
    assert report[side] == expected[side]
    assert files_under(git_repo.path) == untouched


def test_it_still_fits_after_lines_have_moved_and_their_endings_changed(git_repo, patch, capsys):
    git_repo.git("checkout", "main~")
    git_repo.commit({"pkg/a.py": f"\n\n{FILLER}helper = 1\n".replace("\n", "\r\n")})

    report = report_of(capsys, "--patch", patch, "-C", git_repo.path)

    assert "pkg/a.py:23" in places_of("code/undefined-name", report)


def test_alone_it_gets_the_rules_that_can_work_and_names_the_rest(patch, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(patch.read_bytes())))

    report = report_of(capsys, "--patch", "-")

    assert places_of("code/undefined-name", report) == ["pkg/new.py:2"]
    assert "code/broken-import" not in report["validation"]["ran"]
    assert "they need the repository" in notes_in(report)
    assert "holds only parts of `pkg/a.py`," in notes_in(report)


def test_alone_a_file_that_its_hunks_cover_counts_as_whole(git_repo, patch, capsys, tmp_path):
    report = report_of(capsys, "--patch", save(git_repo, tmp_path, "-U99"))

    assert "pkg/a.py:21" in places_of("code/undefined-name", report)
    assert "holds only parts" not in notes_in(report)


def test_a_patch_that_does_not_fit_is_read_alone(git_repo, patch, capsys):
    git_repo.git("checkout", "main~")
    git_repo.commit({"pkg/a.py": "helper = 2\n"})

    report = report_of(capsys, "--patch", patch, "-C", git_repo.path)

    assert paths_in(report) == ["pkg/a.py", "pkg/new.py"]
    assert "does not fit `pkg/a.py`" in notes_in(report)


def test_standards_come_from_head_unless_the_patch_wrote_them(git_repo, patch, capsys, tmp_path):
    git_repo.commit({".reviewhub.toml": LENIENT, "c.py": "c = absent\n"})
    arguments = ("--patch", patch, "-C", git_repo.path)
    assert "code/undefined-name" not in rules_in(report_of(capsys, *arguments))

    save(git_repo, tmp_path)
    assert "code/undefined-name" in rules_in(report_of(capsys, *arguments))

    git_repo.commit({".reviewhub.toml": "", "d.py": "d = absent\n"})
    save(git_repo, tmp_path)
    assert "code/undefined-name" not in rules_in(report_of(capsys, *arguments))


@pytest.mark.parametrize("folder", [".", "project"])
@pytest.mark.parametrize(("limit", "value"), [("CHANGE_FILES", 1), ("CHANGE_LINES", 2), ("FILE_BYTES", 50)])
def test_past_a_limit_the_result_is_partial(patch, capsys, monkeypatch, folder, limit, value):
    monkeypatch.setenv(f"REVIEWHUB_MAX_{limit}", str(value))

    report = report_of(capsys, "--patch", patch, "-C", folder)

    assert paths_in(report) == ["pkg/a.py", "pkg/new.py"]
    assert f"limit of {value} " in notes_in(report)


def test_a_patch_past_its_own_limit_is_refused(patch, monkeypatch):
    monkeypatch.setenv("REVIEWHUB_MAX_PATCH_BYTES", "100")

    with pytest.raises(BadInput, match="over 100 bytes"):
        review.run(["--patch", str(patch)])


def test_a_huge_line_number_or_a_file_with_no_diff_is_named(capsys, tmp_path):
    number = 10**17
    (tmp_path / "odd.patch").write_text(
        f"Only in new: b.py\n--- old/a.py\n+++ new/a.py\n@@ -{number} +{number} @@\n-a\n+b\n"
    )

    report = report_of(capsys, "--patch", "odd.patch")

    assert "without a diff: `Only in new: b.py`" in notes_in(report)
    assert "(REVIEWHUB_MAX_FILE_BYTES): `a.py`" in notes_in(report)
    assert report["assessment"]["ready"] == "incomplete"


def test_alone_a_few_lines_are_enough_for_some_rules_on_code(capsys, tmp_path):
    lines = [
        "         if stale:",
        "+            breakpoint()",
        "+            eval(data)",
        "+            print(1)",
    ]
    (tmp_path / "a.patch").write_text("\n".join(["--- a/a.py", "+++ b/a.py", "@@ -40 +40,4 @@", *lines, ""]))

    report = report_of(capsys, "--patch", tmp_path / "a.patch", "-C", tmp_path)

    assert places_of("code/debug-leftover", report) == ["a.py:41"]
    assert places_of("security/unsafe-call", report) == ["a.py:42"]
    assert "too little to judge a `print` in: `a.py`" in notes_in(report)
