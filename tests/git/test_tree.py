from hypothesis import given
from hypothesis import strategies as st

from reviewhub.git.repo import Repo
from reviewhub.git.text import decode_path, storable
from reviewhub.git.tree import paths_mentioning, read_file


def test_reads_a_file_as_it_was_committed(git_repo):
    commit = git_repo.commit({"docs/a\n*.txt": b"\xff\0\n"})
    git_repo.commit({"docs/a\n*.txt": "later"})

    assert read_file(Repo(git_repo.path), commit, "docs/a\n*.txt", max_bytes=3) == b"\xff\0\n"


def test_reads_nothing_but_regular_files_within_the_limit(git_repo):
    (git_repo.path / "link").symlink_to("a")
    commit = git_repo.commit({"a": "a", "large": "four", "docs/b": "b"})
    paths = ["absent", "link", "large", "docs", "docs/", "", "../a", "docs/../a", "/a", "*", "a\0"]

    assert [path for path in paths if read_file(Repo(git_repo.path), commit, path, 3) is not None] == []


def test_finds_whole_words_whatever_the_settings(git_repo):
    files = {"a/b:c.py": "run()", "d.py": "rerun()", "e.md": "run", ".gitattributes": "* binary\n"}
    commit = git_repo.commit(files)
    git_repo.git("config", "color.ui", "always")

    found = paths_mentioning(Repo(git_repo.path), commit, ["run", "walk"], suffixes=[".py"], timeout=60)

    assert found == ["a/b:c.py"]


@given(st.sets(st.lists(st.sampled_from([b"\\", b"xe9", b"\xe9", b"\\xe9"]), max_size=3).map(b"".join)))
def test_different_paths_stay_different_and_storable(raw_paths):
    paths = {decode_path(raw) for raw in raw_paths}

    assert len(paths) == len(raw_paths)
    assert all(path == storable(path) for path in paths)
