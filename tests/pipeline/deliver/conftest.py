import pytest

from tests.support.github.writing import Desk


@pytest.fixture
def desk(db, github):
    return Desk(github)
