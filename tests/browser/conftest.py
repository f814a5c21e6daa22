"""Real Chromium against a real `reviewhub serve`."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.installation import Installation
from tests.support.needs import need

# The shell is the same engine without a window's toolbars, which take a second to build for each test.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = need(next(filter(None, map(shutil.which, PROGRAMS)), None), "Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """Fails the test on a script error, or on anything that the content security policy blocks."""
    context = browser.new_context(viewport={"width": 1366, "height": 900})
    page, problems = context.new_page(), []
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda message: "Content Security" in message.text and problems.append(message.text))
    yield page
    context.close()
    assert not problems


@pytest.fixture(scope="module")
def installation(browser, tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("installation"))
    yield installation
    installation.close()
