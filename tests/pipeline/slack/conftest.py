import pytest
from django.utils import timezone

from reviewhub.pulls.models import SyncState
from tests.support.slack import SITE, Clock, SlackServer
from tests.support.stored import StoredRepository


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def slack(db, settings):
    settings.PUBLIC_URL = SITE
    with SlackServer() as server:
        yield server


@pytest.fixture
def stored(db):
    stored = StoredRepository()
    SyncState.objects.update(watermark=timezone.now())
    return stored
