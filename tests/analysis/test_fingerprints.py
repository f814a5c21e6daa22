import pytest

from reviewhub.analysis.change import Change
from reviewhub.analysis.fingerprints import diff_fingerprints
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits

BODY = "def f():\n    a\n    b\n    c\n    d\n"


@pytest.fixture
def fingerprints(git_repo):
    def fingerprints(before, after, **limits):
        base, head = git_repo.commit({"a.py": before}), git_repo.commit({"a.py": after})
        return diff_fingerprints(Change.between(Repo(git_repo.path), base, head, Limits(**limits)))

    return fingerprints


def test_a_rebase_over_distant_changes_is_the_same(fingerprints):
    moved = "import os\n" + BODY.replace("f()", "g()")

    assert fingerprints(BODY, f"{BODY}    new\n") == fingerprints(moved, f"{moved}    new\n")


def test_a_changed_neighbour_alters_only_the_exact_fingerprint(fingerprints):
    nearby = BODY.replace("    d", "    e")

    first, second = fingerprints(BODY, f"{BODY}    new\n"), fingerprints(nearby, f"{nearby}    new\n")

    assert first.changed_lines == second.changed_lines
    assert first.exact != second.exact


@pytest.mark.parametrize(
    ("one", "other", "limits"),
    [
        (b"    new\n", b"new\n", {}),
        (b"new\n", b"new\r\n", {}),
        (b"new\n", b"new", {}),
        (b"\xfe\n", b"\xff\n", {}),
        (b"\0one", b"\0two", {}),
        (b"one\n", b"two\n", {"file_bytes": 1}),
    ],
)
def test_any_difference_in_content_alters_both(fingerprints, one, other, limits):
    first, second = fingerprints("", one, **limits), fingerprints("", other, **limits)

    assert first.changed_lines != second.changed_lines
    assert first.exact != second.exact


def test_a_mode_counts(git_repo):
    base, plain = git_repo.commit({}), git_repo.commit({"run": "true\n"})
    (git_repo.path / "run").chmod(0o755)
    changes = [
        Change.between(Repo(git_repo.path), base, head, Limits()) for head in (plain, git_repo.commit({}))
    ]

    assert len({diff_fingerprints(change).changed_lines for change in changes}) == 2
