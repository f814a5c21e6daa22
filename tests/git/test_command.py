import pytest

from reviewhub.git.command import GitError, run_git


def test_a_git_that_fails_in_silence_still_gives_a_reason(git_repo):
    with pytest.raises(GitError, match="status 1"):
        run_git("config", "--get", "no.such", cwd=git_repo.path)
