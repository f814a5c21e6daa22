import logging
import socket

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from reviewhub.clients.slack import Block, Message, Outlook, SlackError, Span, Style, check_url, send
from reviewhub.clients.slack.payloads import payload_of
from reviewhub.errors import BadInput
from tests.support.slack import TOKEN, Posted, SlackServer, breach_in

HELLO = Message("Hello", [Block.of(Style.SECTION, "Hello")])
OURS = "http://127.0.0.1:8000/acme/widgets/pulls?q=is%3Aopen&sort=wait"
PIECES = [
    "<!channel>",
    "@here",
    "<@U1>",
    "<!subteam^S1>",
    "<#C1>",
    "<https://a.test|b>",
    "https://a.test",
    "&",
]
PIECES += ["&lt;!everyone&gt;", ">", "|", "*", "```", "\n", "\0", "\ud800", "🙂", "a"]


@pytest.fixture
def slack():
    with SlackServer() as server:
        yield server


def failure(url, **options):
    with pytest.raises(SlackError) as caught:
        send(url, HELLO, **options)
    assert TOKEN not in str(caught.value)
    return caught.value


def shown(*spans):
    return payload_of(Message("Hello", [Block(Style.SECTION, [spans])]))["blocks"][0]["text"]["text"]


def test_a_message_arrives_and_unfurls_nothing(slack):
    send(slack.url(), HELLO)

    assert slack.texts() == ["Hello"]
    assert slack.posted[0].payload["unfurl_links"] is slack.posted[0].payload["unfurl_media"] is False


@pytest.mark.parametrize(
    ("status", "body", "outlook", "words"),
    [
        (404, "no_service", Outlook.DEAD_WEBHOOK, "removed or switched off"),
        (410, "channel_is_archived", Outlook.DEAD_WEBHOOK, "archived"),
        (400, "user_not_found", Outlook.DEAD_WEBHOOK, "gone"),
        (404, f"<p>No /services/{TOKEN} here</p>", Outlook.DEAD_WEBHOOK, "(HTTP 404)"),
        (400, "invalid_payload", Outlook.BAD_MESSAGE, "`invalid_payload`"),
        (500, "rollup_error", Outlook.PASSING, "Slack failed"),
        (504, "", Outlook.UNSURE, "in time"),
        (200, "<html>", Outlook.UNSURE, "not Slack's"),
        pytest.param(200, "x" * 300_000, Outlook.UNSURE, "could not be read", id="huge"),
    ],
)
def test_a_refusal_says_whether_to_try_again(slack, status, body, outlook, words):
    slack.answer(status, body)

    error = failure(slack.url())

    assert (error.outlook, words in str(error)) == (outlook, True)


@pytest.mark.parametrize(("header", "seconds"), [("30", 30), ("", 60), ("-1", 60), ("9" * 12, 86_400)])
def test_a_rate_limit_says_how_long_to_wait(slack, header, seconds):
    slack.answer(429, "rate_limited", {"Retry-After": header})

    error = failure(slack.url())

    assert (error.outlook, error.retry_after) == (Outlook.LIMITED, seconds)


def test_a_redirect_is_not_followed(slack):
    slack.answer(307, "", {"Location": slack.url("elsewhere")})

    assert failure(slack.url()).outlook == Outlook.DEAD_WEBHOOK
    assert len(slack.requests) == 1


@pytest.mark.parametrize(("hangs", "seconds"), [(True, 0.3), (False, 10)])
def test_a_message_with_no_answer_may_have_arrived(slack, hangs, seconds):
    slack.take_without_answering(hangs=hangs)

    assert failure(slack.url(), seconds=seconds).outlook == Outlook.UNSURE


def test_a_message_that_found_no_server_has_not_arrived():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))

        assert failure(f"http://127.0.0.1:{deaf.getsockname()[1]}/{TOKEN}").outlook == Outlook.PASSING


def test_the_address_is_logged_at_no_level(slack, caplog):
    caplog.set_level(logging.DEBUG)
    slack.answer(200, "ok", {"A header that cannot be parsed": ""})

    send(slack.url(), HELLO)

    assert TOKEN not in caplog.text


@pytest.mark.parametrize("url", ["https://hooks.slack.com/services/T1/B2/c3", "http://localhost:8001/hook"])
def test_slack_and_loopback_are_the_valid_addresses(url):
    assert check_url(f" {url}/\n") == url


@pytest.mark.parametrize(
    "url",
    [
        f"http://hooks.slack.com/services/T1/B2/{TOKEN}",
        f"https://hooks.slack.com.example.test/services/T1/B2/{TOKEN}",
        f"https://hooks.slack.com/triggers/T1/2/{TOKEN}",
        f"https://acme.slack.com/archives/{TOKEN}",
        f"http://localhost@example.test/{TOKEN}",
        f"http://localhost:99999/{TOKEN}",
        TOKEN,
    ],
)
def test_any_other_address_is_refused_without_being_repeated(url):
    with pytest.raises(BadInput) as caught:
        check_url(url)

    assert TOKEN not in str(caught.value)


def test_text_is_escaped_and_only_our_markup_is_left():
    spans = [Span("Ready", is_bold=True), Span(" "), Span("a<b> & kv_cache\nnext", OURS)]

    assert shown(*spans) == f"*Ready* <{OURS.replace('&', '&amp;')}|a&lt;b&gt; &amp; kv_cache next>"
    assert shown(Span("_a_ \N{RIGHT-TO-LEFT OVERRIDE}b")).replace("\N{WORD JOINER}", "¦") == "¦_¦a¦_¦ b"


def test_a_cut_falls_in_neither_an_entity_nor_a_link():
    assert shown(Span("&" * 60_000, "http://localhost/")) == f"<http://localhost/|{'&amp;' * 595}…>"


texts = st.builds(
    lambda pieces, times: "".join(pieces) * times,
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=4),
    st.sampled_from([1, 1, 20, 400]),
)
spans = st.builds(Span, texts, st.sampled_from(["", OURS]), st.booleans())
blocks = st.builds(Block, st.sampled_from(Style), st.lists(st.lists(spans, max_size=2), max_size=3))


@given(texts, st.lists(blocks, max_size=3))
@example("<" * 60_000, [Block.of(Style.QUOTE, "🙂\n" * 200)] * 60)
def test_no_text_breaks_a_limit_pings_or_makes_a_link(summary, parts):
    posted = Posted("reviews", payload_of(Message(summary, parts)))

    assert breach_in(posted.payload) is None
    assert posted.pings == []
    assert set(posted.links) <= {OURS}


def test_long_blocks_push_out_no_later_one():
    parts = [*[Block.of(Style.SECTION, "&" * 2_000)] * 6, Block.of(Style.FOOTNOTE, "The end")]

    assert Posted("reviews", payload_of(Message("Hello", parts))).text.endswith("…\nThe end")
