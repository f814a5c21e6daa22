import threading
from datetime import UTC, datetime, timedelta

import pytest

from reviewhub.clients.github import transport as transport_module
from reviewhub.clients.github.errors import (
    BadCredentials,
    Garbled,
    RateLimited,
    Rejected,
    TooHeavy,
    Unavailable,
)
from reviewhub.clients.github.transport import Transport, api_url
from tests.support.github import faults
from tests.support.github.messages import Response

UNTIL_RESET = faults.LIMIT_SECONDS / 60


@pytest.fixture
def site(anonymous_github):
    anonymous_github.create_repository("acme/widgets")
    return anonymous_github


def failure_of(site, fault):
    """What a query that meets `fault` raises, having checked that it was sent only once."""
    site.inject(fault)
    with pytest.raises((RateLimited, Rejected, Unavailable)) as failure:
        Transport(site.url, site.token).graphql("query Viewer { viewer { login } }")
    assert len(site.requests) == 1
    return failure.value


@pytest.mark.parametrize(
    ("make_fault", "minutes"),
    [
        (lambda: faults.primary_limit(403), UNTIL_RESET),
        (lambda: faults.primary_limit(429), UNTIL_RESET),
        (lambda: faults.graphql_primary_limit("RATE_LIMITED"), UNTIL_RESET),
        (lambda: faults.graphql_primary_limit("RATE_LIMIT", remaining=3), UNTIL_RESET),
        (lambda: faults.secondary_limit(403, retry_after=120), 2),
        (lambda: faults.secondary_limit(200, retry_after=120), 2),
        (lambda: faults.secondary_limit(403, retry_after=10**15), 120),
        (lambda: faults.secondary_limit(403), None),
        (lambda: faults.secondary_limit(429), None),
        (lambda: faults.secondary_limit(200), None),
        (lambda: faults.secondary_limit(200, kind="RATE_LIMITED"), None),
        (lambda: faults.refusal(429), None),
        (lambda: faults.answer(Response.json({"errors": ["was submitted too quickly"]}, 422)), None),
    ],
)
def test_every_shape_of_rate_limit_is_known_with_its_end(site, make_fault, minutes):
    until = failure_of(site, make_fault()).until

    assert (until and round((until - datetime.now(UTC)) / timedelta(minutes=1))) == minutes


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (faults.bad_gateway, TooHeavy),
        (faults.gateway_timeout, TooHeavy),
        (faults.graphql_error("RESOURCE_LIMITS_EXCEEDED", "Too much."), TooHeavy),
        (faults.graphql_error(None, "Something went wrong while executing your query."), TooHeavy),
        (faults.unavailable, Unavailable),
        (faults.hang_up, Unavailable),
        (faults.empty, Garbled),
        (faults.html, Garbled),
        (faults.refusal(404), Garbled),
        (faults.answer(Response.json([])), Garbled),
        (faults.answer(Response.json({"data": None})), Garbled),
        (faults.answer(Response.json({"errors": ["Oops"]})), Garbled),
        (faults.refusal(408), Unavailable),
        (faults.bad_credentials, BadCredentials),
        (faults.forbidden, Rejected),
        (faults.insufficient_scopes, Rejected),
        (faults.graphql_error(None, "Field 'viewer' doesn't exist."), Rejected),
    ],
)
def test_every_other_failure_says_whether_to_try_again(site, fault, kind):
    assert type(failure_of(site, fault)) is kind


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (
            {"message": "Unprocessable Entity", "errors": ["Not your own."]},
            "Unprocessable Entity. Not your own",
        ),
        ({"message": "Failed", "errors": [{"code": "custom", "message": "Too long"}]}, "Failed. Too long"),
        (
            {"message": "Failed", "errors": [{"field": "name", "code": "invalid"}, None]},
            "Failed. name invalid",
        ),
        ({"errors": "One\0"}, "One\ufffd"),
        ([], "status 422"),
    ],
)
def test_a_refusal_keeps_all_of_githubs_reason(site, body, said):
    assert failure_of(site, faults.answer(Response.json(body, 422))).said == said


def test_a_reply_cut_short_is_garbled(site):
    site.inject(faults.cut_short)

    with pytest.raises(Garbled):
        Transport(site.url, "").get("/repos/acme/widgets")


def test_a_time_out_suggests_asking_for_less(site, monkeypatch):
    monkeypatch.setattr(transport_module, "TIMEOUT_SECONDS", 1)
    released = threading.Event()

    failure = failure_of(site, faults.stall_until(released))
    released.set()

    assert type(failure) is TooHeavy


def test_a_renames_redirect_is_followed_with_its_query(site):
    hosted = site.repositories[0]
    hosted.open_pull().close()
    hosted.rename("acme/gadgets")

    assert len(Transport(site.url, "").get("/repos/acme/widgets/pulls", state="closed").body) == 1


@pytest.mark.parametrize("status", [301, 302, 307])
def test_the_token_does_not_follow_a_redirect_to_another_host(site, other_site, status):
    elsewhere = other_site.url.replace("127.0.0.1", "localhost")

    failure = failure_of(site, faults.refusal(status, "Moved", {"Location": f"{elsewhere}/api/graphql"}))

    assert "redirects elsewhere" in str(failure)
    assert not other_site.requests


def test_the_api_version_is_pinned(site):
    Transport(site.url, "").get("/repos/acme/widgets")

    assert site.requests[0].headers["x-github-api-version"] == "2022-11-28"


def test_plain_http_is_refused_beyond_this_machine():
    with pytest.raises(Rejected, match="https://"):
        Transport("http://github.example", "token")


@pytest.mark.parametrize(
    ("site_url", "expected"),
    [
        ("https://github.com", "https://api.github.com"),
        ("https://acme.ghe.com", "https://api.acme.ghe.com"),
        ("https://github.example", "https://github.example/api/v3"),
    ],
)
def test_each_kind_of_site_has_its_own_api_address(site_url, expected):
    assert api_url(site_url) == expected
