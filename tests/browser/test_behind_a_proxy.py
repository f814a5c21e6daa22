"""`reviewhub web` behind TLS, with sign-in through the stand-in GitHub."""

import re
from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.github.signing_in import consent
from tests.support.github.site import GitHub
from tests.support.installation import http
from tests.support.proxy import HOST, tls_proxy
from tests.support.servers import free_port


@pytest.fixture(scope="module")
def site(installation):
    github, port = GitHub(installation.folder / "github"), free_port()
    with tls_proxy(port, installation.folder) as proxy:
        installation.env |= {
            "REVIEWHUB_URL": f"{proxy.url.upper()}/",
            "REVIEWHUB_GITHUB_URL": github.url,
            "REVIEWHUB_GITHUB_CLIENT_ID": github.sign_in.client_id,
            "REVIEWHUB_GITHUB_CLIENT_SECRET": github.sign_in.client_secret,
        }
        installation.start("web", "--port", port).wait_for("is running")
        yield SimpleNamespace(github=github, proxy=proxy, inner_url=f"http://127.0.0.1:{port}")
    github.stop()


@pytest.mark.parametrize("forwards", [False, True], ids=["bare", "with forwarded headers"])
def test_from_sign_in_to_an_api_token(site, page, forwards):
    page.context.new_cdp_session(page).send("Security.setIgnoreCertificateErrors", {"ignore": True})
    site.proxy.forwards, sign_in = forwards, site.github.sign_in
    sign_in.visitor, sign_in.asks_consent = site.github.account("rita"), not forwards

    page.goto(f"{site.proxy.url}/-/account")
    page.get_by_role("button", name="Sign in with GitHub").click()
    if sign_in.asks_consent:
        page.get_by_role("link", name="Authorize").click()
    expect(page).to_have_url(f"{site.proxy.url}/-/account")
    expect(page.get_by_text("Connected", exact=True)).to_be_visible()

    page.get_by_label("Name of a new token").fill(f"Nightly report {forwards:d}")
    page.get_by_role("button", name="Create token").click()
    expect(page.get_by_label("Copy your new token")).to_have_value(re.compile("^rh_"))
    assert not Axe().run(page).response["violations"]

    cookies = {cookie["name"]: cookie for cookie in page.context.cookies()}
    assert all(cookie["secure"] for cookie in cookies.values())
    assert cookies["__Host-reviewhub_session"]["httpOnly"]


def test_neither_a_forged_header_nor_another_origin_is_believed(site):
    headers = {"Host": site.proxy.url.removeprefix("https://"), "X-Forwarded-Proto": "http"}
    headers["X-Forwarded-Host"] = "elsewhere.localhost"
    secret = http().get(f"{site.inner_url}/-/sign-in", headers=headers).cookies["__Host-reviewhub_csrf"]
    headers |= {"Cookie": f"__Host-reviewhub_csrf={secret}", "X-CSRFToken": secret}

    def begin(origin):
        return http().post(f"{site.inner_url}/-/sign-in/github", headers=headers | {"Origin": origin})

    strangers = (site.proxy.url.replace("https:", "http:"), f"https://other.{HOST}", "null")
    assert {begin(origin).status_code for origin in strangers} == {403}
    leaving, site.github.sign_in.asks_consent = begin(site.proxy.url), False
    assert consent(site.github, "rita", leaving).startswith(f"{site.proxy.url}/-/sign-in/github/callback?")
    assert "form-action 'self';" in leaving.headers["Content-Security-Policy"] + ";"
