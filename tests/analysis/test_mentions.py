import pytest

from reviewhub.analysis import mentions
from reviewhub.git.repo import Repo
from reviewhub.git.tree import list_tree


@pytest.mark.parametrize("capacity", [10**6, 1], ids=["indexed", "too large to index"])
def test_later_commits_get_the_same_answers_as_the_first(git_repo, monkeypatch, capacity):
    monkeypatch.setattr(mentions, "_index", mentions._Index())
    monkeypatch.setattr(mentions, "_CAPACITY", capacity)
    repo = Repo(git_repo.path)

    def search(files):
        commit = git_repo.commit(files)
        return mentions.search(
            repo, commit, list_tree(repo, commit), ["run", "a-guide"], (".py",), lambda: 60
        )

    first = search({"a.py": "x.run()", "b.py": "running", "c.py": "'a-guide.md'", "d.txt": "run"})

    assert first == search({"e.py": ""}) == ["a.py", "c.py"]
    assert search({"a.py": "", "b.py": "run"}) == ["b.py", "c.py"]
