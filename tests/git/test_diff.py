import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reviewhub.git.diff import Hunk, Line, Omission, changed_paths, diff_commits, parse_hunks
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits

TEXT = "".join(f"line {number}\n" for number in range(20))
AWKWARD_LINES = ["a", "", "-- a", "++ b", "@@ -1 +1 @@", "\\ x", "a\fb", "a\rb", "diff --git a/0 b/0"]


@pytest.fixture
def diff(git_repo):
    def diff(before, after, **limits):
        base, head = git_repo.commit(before), git_repo.commit(after)
        return diff_commits(Repo(git_repo.path), base, head, Limits(**limits))

    return diff


def test_lists_each_kind_of_change(diff, git_repo):
    before = {"edited": "a\n", "gone": "bye\n", "old name": TEXT}
    after = {"edited": "b\nc\n", "gone": None, "old name": None, 'new\t"é': TEXT + "x\n", "pic": b"\0"}

    files = diff(before, after)

    assert [(f.path, f.old_path, f.status, f.added, f.removed, f.is_binary) for f in files] == [
        ("edited", None, "modified", 2, 1, False),
        ("gone", None, "deleted", 0, 1, False),
        ('new\t"é', "old name", "renamed", 1, 0, False),
        ("pic", None, "added", 0, 0, True),
    ]
    assert files[0].patch == "@@ -1 +1,2 @@\n-a\n+b\n+c\n"
    assert files[3].patch == ""
    assert set(changed_paths(Repo(git_repo.path), "HEAD~", "HEAD")) == set(after)


def test_a_change_that_only_deletes_or_does_nothing(diff):
    assert [file.patch for file in diff({"a": "a\n"}, {"a": None})] == ["@@ -1 +0,0 @@\n-a\n"]
    assert diff({}, {}) == ()


def test_a_file_that_becomes_a_submodule(git_repo):
    base = git_repo.commit({"lib": "a\n"})
    git_repo.git("update-index", "--cacheinfo", f"160000,{'1' * 40},lib")
    git_repo.git("commit", "--message", "Use a submodule")

    (file,) = diff_commits(Repo(git_repo.path), base, git_repo.git("rev-parse", "HEAD"), Limits())

    assert [line.kind for hunk in parse_hunks(file.patch) for line in hunk.lines] == ["-", "+"]


def test_a_file_past_a_limit_keeps_its_counts_and_leaves_room_for_others(diff):
    large, small = diff({}, {"large": TEXT, "small": "a\n"}, change_lines=5)

    assert (large.omission, large.is_omitted, large.patch, large.added) == (Omission.LINE_COUNT, True, "", 20)
    assert (small.is_omitted, small.patch) == (False, "@@ -0,0 +1 @@\n+a\n")


def test_attributes_and_settings_change_nothing(diff, git_repo, tmp_path, monkeypatch):
    (git_repo.path / ".git/info").mkdir(exist_ok=True)
    (git_repo.path / ".git/info/attributes").write_text("* -diff\n")
    git_repo.git("config", "diff.suppressBlankEmpty", "true")
    (tmp_path / "global").write_text("[core]\nbigFileThreshold = 1\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "global"))

    (file,) = diff({"a": "\na\n"}, {"a": "\nb\n"})

    assert file.patch == "@@ -1,2 +1,2 @@\n \n-a\n+b\n"


def test_works_in_a_bare_partial_clone(git_repo, tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    base, head = git_repo.commit({"a": TEXT}), git_repo.commit({"a": None, "b": TEXT + "x\n"})
    git_repo.git("config", "uploadpack.allowFilter", "true")
    git_repo.git("clone", "--bare", "--filter=blob:none", git_repo.path.as_uri(), str(tmp_path / "a:b"))

    (file,) = diff_commits(Repo(tmp_path / "a:b"), base, head, Limits())

    assert (file.old_path, file.added) == ("a", 1)


def test_hunks_number_their_lines():
    patch = "@@ -4,2 +4,2 @@ def f():\n a\r\n-b\n+c\n\\ No newline at end of file\n"
    lines = (Line(" ", 4, 4, "a"), Line("-", 5, None, "b"), Line("+", None, 5, "c"))

    assert parse_hunks(patch) == [Hunk("@@ -4,2 +4,2 @@ def f():", lines)]
    assert parse_hunks("") == []


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(old=st.lists(st.sampled_from(AWKWARD_LINES)), new=st.lists(st.sampled_from(AWKWARD_LINES)))
def test_every_parsed_line_is_the_line_of_the_file(diff, old, new):
    for file in diff({"a": "\n".join(old)}, {"a": "\n".join(new)}):
        lines = [line for hunk in parse_hunks(file.patch) for line in hunk.lines]

        assert all(line.text == old[line.old_number - 1] for line in lines if line.old_number)
        assert all(line.text == new[line.new_number - 1] for line in lines if line.new_number)
        assert sum(line.kind == "+" for line in lines) == file.added


def test_a_huge_text_is_too_large_and_a_huge_picture_is_binary(diff):
    picture, text = diff({}, {"picture": b"\0" * 500, "text": "a\n" * 250}, file_bytes=100)

    assert (picture.is_binary, picture.omission) == (True, None)
    assert (text.is_binary, text.omission, text.added, text.patch) == (False, Omission.FILE_SIZE, 0, "")
