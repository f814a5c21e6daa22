import shutil

import pytest

from tests.support.installation import Installation
from tests.support.project import BROKEN_IMPORT, FILES, ROSTER
from tests.support.repos import noreply


@pytest.fixture(scope="session")
def empty_data_folder(tmp_path_factory):
    """Made once, by a command's first use, because creating the tables takes seconds."""
    installation = Installation(tmp_path_factory.mktemp("first-use"))
    assert "no repository yet" in installation.refusal("sync")
    return installation.folder / "data"


@pytest.fixture
def unused_installation(tmp_path):
    installation = Installation(tmp_path / "installation")
    yield installation
    installation.close()


@pytest.fixture
def installation(unused_installation, empty_data_folder):
    shutil.copytree(empty_data_folder, unused_installation.folder / "data")
    return unused_installation


@pytest.fixture
def source(git_repo):
    """A folder with one pull request, which breaks an import in a file that it does not touch."""
    git_repo.commit({"README.md": "Widgets\n"})
    git_repo.commit(FILES, author=noreply("reviewer"))
    git_repo.push_pull(1, BROKEN_IMPORT, "Rename spin")
    return git_repo


@pytest.fixture
def roster_file(tmp_path):
    (tmp_path / "reviewers.md").write_text(ROSTER)
    return tmp_path / "reviewers.md"
