import logging

import pytest
from _pytest import runner
from hypothesis import settings as hypothesis_settings

from reviewhub import interpreter
from tests.support.project import Project
from tests.support.repos import GitRepo

pytest_plugins = ["tests.support.github.fixtures", "tests.support.model"]

SLOWEST_FOLDERS = ("system", "browser", "demo", "pipeline", "operations", "workflow", "web")

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60
)
hypothesis_settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "logs_errors: the test provokes a crash that the product logs")
    interpreter.collect_less_garbage()


@pytest.hookimpl(tryfirst=True)
@interpreter.with_room_for_calls
def pytest_runtest_protocol(item, nextitem):
    """As pytest does it, with the interpreter tuned as the command has it."""
    return runner.pytest_runtest_protocol(item, nextitem)


def pytest_collection_modifyitems(items):
    """The slow files go first, so that no worker is left with one at the end."""
    rank = {folder: index for index, folder in enumerate(SLOWEST_FOLDERS)}
    items.sort(key=lambda item: rank.get(item.path.parent.name, len(rank)))


@pytest.fixture(autouse=True)
def own_data_folder(settings, tmp_path):
    """Ids repeat between tests, and mirrors are named after them."""
    settings.DATA_DIR = tmp_path / "data"


@pytest.fixture(autouse=True)
def no_swallowed_crash(request, caplog):
    """Workers log a crash and carry on. A test must not pass over one."""
    yield
    if not request.node.get_closest_marker("logs_errors"):
        records = caplog.get_records("setup") + caplog.get_records("call")
        assert not [
            r.getMessage() for r in records if r.levelno >= logging.ERROR and r.name.startswith("reviewhub")
        ]


@pytest.fixture
def git_repo(tmp_path):
    return GitRepo(tmp_path / "project")


@pytest.fixture
def bare_project(db, git_repo):
    """A project with no roster."""
    return Project(git_repo)


@pytest.fixture
def project(bare_project):
    bare_project.import_roster()
    return bare_project
