"""Chat completions whose reply is bound to a JSON schema."""

import json
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from reviewhub.clients.model.endpoint import Endpoint
from reviewhub.clients.model.errors import ModelError, Refusal
from reviewhub.clients.model.transport import post

_END_OF_THOUGHT = re.compile(r"</think(?:ing)?>|\[/THINK\]")
_CODE_BLOCK = re.compile(r"```(?:json)?(.*)```", re.DOTALL)
_SHORTEST_REAL_KEY = 8  # Servers that need none are often given a word such as `EMPTY`.


@dataclass(frozen=True, kw_only=True)
class Prompt:
    system: str
    user: str
    schema_name: str
    schema: Mapping[str, Any]


@dataclass(frozen=True)
class Reply:
    text: str  # Meant to be JSON, but not checked.
    tokens: int | None  # Of the request and the reply, if the server says.


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._options = {"max_tokens": endpoint.reply_tokens, "temperature": 0}

    def complete(self, prompt: Prompt, seconds: float) -> Reply:
        """Raises `ModelError`."""
        deadline = time.monotonic() + seconds
        while True:
            status, body = post(self._endpoint, self._body(prompt), seconds)
            if status == HTTPStatus.OK:
                return _read_reply(body, self._endpoint)
            refusal = Refusal.read(status, body)
            seconds = deadline - time.monotonic()
            if seconds <= 0 or not self._adapt_to(refusal):
                raise refusal.as_error(self._endpoint.key)

    def _body(self, prompt: Prompt) -> dict[str, Any]:
        schema = {"name": prompt.schema_name, "strict": True, "schema": prompt.schema}
        return {
            "model": self._endpoint.model,
            "messages": [
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": prompt.user},
            ],
            "response_format": {"type": "json_schema", "json_schema": schema},
            **self._options,
        }

    def _adapt_to(self, refusal: Refusal) -> bool:
        """OpenAI's reasoning models take no temperature, and have another name for the limit."""
        if refusal.parameter == "temperature" and "temperature" in self._options:
            del self._options["temperature"]
        elif "max_tokens" in self._options and re.search(
            r"\buse\W+max_completion_tokens", refusal.message, re.I
        ):
            self._options["max_completion_tokens"] = self._options.pop("max_tokens")
        else:
            return False
        return True


def check_endpoint(endpoint: Endpoint) -> None:
    """Makes one tiny request, and raises `ModelError` unless the reply follows its schema."""
    # The words do not give the answer away, so only a server that applies the schema passes.
    properties = {"state": {"type": "string", "enum": ["ready"]}}
    prompt = Prompt(
        system="Answer in JSON.",
        user="Are you there?",
        schema_name="check",
        schema={
            "type": "object",
            "properties": properties,
            "required": ["state"],
            "additionalProperties": False,
        },
    )
    reply = Client(endpoint).complete(prompt, endpoint.timeout_seconds)
    if "".join(reply.text.split()) != '{"state":"ready"}':
        raise ModelError(
            "The model answered, but not in the JSON schema. Its server must support `json_schema`."
        )


def _read_reply(body: bytes, endpoint: Endpoint) -> Reply:
    try:
        completion = json.loads(body)
    except (ValueError, RecursionError):
        kind = "a web page" if body.lstrip().startswith(b"<") else "something other than JSON"
        raise ModelError(f"The endpoint answered with {kind}. Check its address.") from None
    tokens = _tokens_in(completion)
    match completion:
        case {"choices": [{"finish_reason": "length"}, *_]}:
            trouble = f"A reply was cut off at {endpoint.reply_tokens:,} tokens. Raise the context tokens."
        case {
            "choices": [
                {"finish_reason": "content_filter"} | {"message": {"refusal": str(), "content": None}},
                *_,
            ]
        }:
            trouble = "The model declined to answer."
        case {"choices": [{"message": {"content": str(text) | [*_, {"text": str(text)}]}}, *_]}:
            if len(endpoint.key) >= _SHORTEST_REAL_KEY:
                text = text.replace(endpoint.key, "…")
            return Reply(_unwrapped(text.strip()), tokens)
        case _:
            trouble = "The endpoint's reply holds no message from a model."
    raise ModelError(trouble, tokens=tokens)


def _tokens_in(completion: object) -> int | None:
    match completion:
        case {"usage": {"prompt_tokens": int(read), "completion_tokens": int(written)}} if (
            min(read, written) > 0
        ):
            return read + written
    return None


def _unwrapped(text: str) -> str:
    """Without the thoughts before the answer, or a code block round it."""
    if not text.startswith(("{", "```")):
        text = _END_OF_THOUGHT.split(text, maxsplit=1)[-1].strip()
    return block[1] if (block := _CODE_BLOCK.fullmatch(text)) else text
