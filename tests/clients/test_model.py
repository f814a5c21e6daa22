import gzip
import socket

import pytest

from reviewhub.clients.model import Client, Endpoint, ModelError, Prompt, check_endpoint, check_url
from reviewhub.errors import BadInput
from tests.support.credentials import PASSWORD as KEY
from tests.support.model import TOKENS, ModelServer, completion

PROMPT = Prompt(system="Be brief.", user="Hello", schema_name="proposals", schema={"type": "object"})


def reply_from(server, seconds=20, **options):
    return Client(server.endpoint(**options)).complete(PROMPT, seconds)


def error_from(server, **options):
    with pytest.raises(ModelError) as caught:
        reply_from(server, **options)
    return caught.value


def test_a_request_carries_its_schema_and_only_the_given_key(model_server, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login someone password other")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:9")
    monkeypatch.setenv("no_proxy", "")

    reply = reply_from(model_server, key=KEY, context_tokens=2048)
    reply_from(model_server)

    with_key, without = model_server.requests
    assert (reply.text, reply.tokens) == ('{"findings": []}', TOKENS)
    assert (with_key.path, with_key.body["max_tokens"]) == ("/v1/chat/completions", 512)
    assert with_key.body["response_format"] == {
        "type": "json_schema",
        "json_schema": {"name": "proposals", "strict": True, "schema": {"type": "object"}},
    }
    assert with_key.headers["Authorization"] == f"Bearer {KEY}"
    assert "Authorization" not in without.headers


def test_each_bad_answer_gets_a_sentence_without_the_key(model_server):
    said = {"error": {"message": f"Trouble with\n{KEY}"}}
    answers = [
        (401, said, "refused the key (HTTP 401)."),
        (404, said, "no such model or path"),
        (429, said, "busy or its quota"),
        (500, said, "failed (HTTP 500). It said: `Trouble with …`."),
        (502, b"<html>Bad gateway</html>", "failed (HTTP 502)."),
        (400, {"message": "No such field"}, "rejected the request (HTTP 400). It said: `No such field`."),
        (400, {"error": {"message": "request exceeds the available context size"}}, "did not fit"),
        (400, {"error": "This model's maximum context length is 2048 tokens"}, "did not fit"),
        (200, b"\n<!doctype html>", "a web page"),
        (200, b"[" * 100_000, "other than JSON"),
        (200, b"\xff\xfe\xfd", "other than JSON"),
        (200, {"choices": []}, "holds no message"),
        (200, completion(None), "holds no message"),
        (200, {"choices": [{"message": {"content": None, "refusal": "No."}}]}, "declined"),
        (200, completion("{", "length"), "cut off at 4,000 tokens"),
        (200, b" " * 1_100_000, "over 1,000,000 bytes"),
    ]
    for status, body, words in answers:
        model_server.respond(status, body)
        message = str(error_from(model_server, key=KEY))
        assert words in message
        assert KEY not in message

    model_server.respond(200, gzip.compress(b" " * 5_000_000), {"Content-Encoding": "gzip"})
    assert "over 1,000,000 bytes" in str(error_from(model_server))
    model_server.respond(200, b"{", {"Content-Length": 99})
    assert "broke off" in str(error_from(model_server))
    assert "cannot be sent" in str(error_from(model_server, key="two\nlines"))
    assert "secure connection" in str(error_from(model_server, url=model_server.url.replace("http", "https")))


def test_nothing_listens():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match="could not be reached"):
            check_endpoint(Endpoint(url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1", model="any"))


def test_a_redirect_is_not_followed(model_server):
    elsewhere = ModelServer()
    model_server.respond(307, b"", {"Location": f"{elsewhere.url}/chat/completions"})
    error = error_from(model_server, key=KEY)
    elsewhere.stop()
    assert "redirects" in str(error)
    assert not elsewhere.requests


@pytest.mark.parametrize("opening", [None, b"HTTP/1.0 200 OK\r\n\r\n", b"HTTP/1.0 200 OK\r\nX-Slow: "])
def test_one_deadline_covers_silence_and_a_drip(model_server, opening):
    model_server.drip(opening=opening) if opening else model_server.stall()
    error = error_from(model_server, seconds=0.2)
    assert "did not finish a reply" in str(error)
    assert error.tokens is None


def test_wrappers_are_taken_off(model_server):
    answer = '{"quote": "</think>"}'
    for content in (
        answer,
        f"<think>Say {{}}?</think>\n{answer}",
        f"Hmm.</think>```json\n{answer}\n```",
        [{"type": "thinking"}, {"type": "text", "text": answer}],
    ):
        model_server.respond(200, completion(content))
        assert reply_from(model_server).text.strip() == answer


def test_parameters_that_openai_refuses_are_changed_once(model_server):
    def like_openai(request, handler):
        model_server.requests.append(request)
        if "max_tokens" in request.body:
            message = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
            handler.send(400, {"error": {"message": message, "param": "max_tokens"}})
        elif "temperature" in request.body:
            handler.send(400, {"error": {"message": "Unsupported value", "param": "temperature"}})
        else:
            handler.send(200, completion("{}"))

    model_server.answer = like_openai
    client = Client(model_server.endpoint())
    assert [client.complete(PROMPT, 20).text for _ in range(2)] == ["{}", "{}"]
    assert len(model_server.requests) == 4
    assert model_server.requests[-1].body["max_completion_tokens"] == 4_000


def test_the_check_needs_a_server_that_applies_the_schema(model_server):
    check_endpoint(model_server.endpoint())
    assert "ready" not in model_server.requests[0].text
    model_server.babble('{"answer": "Yes"}')
    with pytest.raises(ModelError, match="not in the JSON schema"):
        check_endpoint(model_server.endpoint())


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (" http://127.0.0.1:8001/v1/ ", "http://127.0.0.1:8001/v1"),
        ("http://[::1]:8001", "http://[::1]:8001/v1"),
        ("https://example.org/Team/v1/chat/completions", "https://example.org/Team/v1"),
    ],
)
def test_an_address_is_tidied(typed, kept):
    assert check_url(typed) == kept


def test_a_bad_address_is_refused_and_not_repeated():
    bad = (
        "",
        "localhost:8001",
        "file:///v1",
        "http://",
        "http://a b/v1",
        "http://a:99999",
        "http://a..b",
        "http://[:]",
    )
    for url in (*bad, f"https://me:{KEY}@example.org/v1", f"https://example.org/v1?key={KEY}"):
        with pytest.raises(BadInput) as caught:
            check_url(url)
        assert KEY not in str(caught.value)
