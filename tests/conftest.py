import pytest
from hypothesis import settings as hypothesis_settings

from tests.support.repos import GitRepo

hypothesis_settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
hypothesis_settings.load_profile("seeded")


@pytest.fixture
def git_repo(tmp_path):
    return GitRepo(tmp_path / "project")
