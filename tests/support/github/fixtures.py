import pytest

from tests.support.github.graph import SCHEMA_FILE
from tests.support.github.site import GitHub
from tests.support.needs import need


@pytest.fixture
def anonymous_github(settings, tmp_path):
    """The stand-in, with ReviewHub pointed at it but given no token: REST and git only."""
    site = GitHub(tmp_path / "github")
    settings.GITHUB_URL, settings.GITHUB_TOKEN = site.url, ""
    yield site
    site.stop()


@pytest.fixture
def github(anonymous_github, settings):
    """The stand-in, with ReviewHub pointed at it and given its token."""
    need(SCHEMA_FILE.exists(), f"GitHub's GraphQL schema in {SCHEMA_FILE}")
    settings.GITHUB_TOKEN = anonymous_github.token
    return anonymous_github


@pytest.fixture(params=["github", "anonymous_github"])
def any_github(request):
    """Runs a test with a token, and again without one."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def other_site(tmp_path):
    """A second server, which ReviewHub has not been told to trust."""
    site = GitHub(tmp_path / "other-site")
    yield site
    site.stop()
