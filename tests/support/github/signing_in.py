"""Takes a test client through sign-in with GitHub, as a browser would."""

from urllib.parse import urlsplit

from django.test import Client

from tests.support.installation import http


def consent(github, login, leaving):
    """From our page that leaves for GitHub, to the callback URL. With no login, the person cancels."""
    github.sign_in.visitor = login and github.account(login)
    authorize_url = leaving.headers["Refresh"].partition("url=")[2]
    return http().get(authorize_url, allow_redirects=False).headers["Location"]


def callback_for(github, login, browser, destination="/"):
    url = urlsplit(consent(github, login, browser.post("/-/sign-in/github", {"next": destination})))
    return f"{url.path}?{url.query}"


def sign_in(github, login, browser=None, destination="/"):
    """The callback's response. Its `client` is the browser."""
    browser = browser or Client()
    return browser.get(callback_for(github, login, browser, destination))
