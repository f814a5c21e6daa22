"""Makes the requests of one run: from the cache, or else within the budget and while there is hope."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import TypeVar

from pydantic import ValidationError

from reviewhub.analysis.fingerprints import digest
from reviewhub.analysis.model.ledger import Ledger
from reviewhub.analysis.model.prompts import size_of
from reviewhub.analysis.model.replies import Answer
from reviewhub.analysis.model.tokens import estimate
from reviewhub.clients.model import Client, Endpoint, ModelError, Prompt

T = TypeVar("T", bound=Answer)

FAILURES_IN_A_ROW = 3


class Asker:
    def __init__(self, endpoint: Endpoint, ledger: Ledger, mask: Callable[[str], str]) -> None:
        self._endpoint, self._ledger, self._mask = endpoint, ledger, mask
        self._client = Client(endpoint)
        self._deadline = time.monotonic() + endpoint.run_seconds
        # By pass, or a first pass that works would keep a second one that stalls going.
        self._failures: Counter[str] = Counter()
        self.has_given_up = False
        self.troubles: list[str] = []
        self.tokens = 0
        self.is_estimated = False  # The server's count of some request was missing or not to be believed.
        self.recalled = 0

    def ask(self, prompt: Prompt, shape: type[T]) -> T | None:
        """None if there is no answer in that shape. `troubles` then says why."""
        endpoint = self._endpoint
        key = digest(endpoint.url, endpoint.model, endpoint.reply_tokens, asdict(prompt))
        if (cached := self._ledger.recall(key)) and (answer := self._read(cached, shape)):
            self.recalled += 1
            return answer
        if self.has_given_up:
            return None
        try:
            if not (answer := self._read(self._request(prompt), shape)):
                raise ModelError("A reply did not follow the JSON schema.")
        except ModelError as error:
            self.troubles.append(self._mask(str(error)))
            self._failures[prompt.schema_name] += 1
            self.has_given_up = error.is_lasting or self._failures[prompt.schema_name] >= FAILURES_IN_A_ROW
            return None
        self._failures[prompt.schema_name] = 0
        self._ledger.remember(key, answer.model_dump_json())
        return answer

    def _read(self, text: str, shape: type[T]) -> T | None:
        with suppress(ValidationError):
            return shape.model_validate_json(text, context=self._mask)
        return None

    def _request(self, prompt: Prompt) -> str:
        endpoint = self._endpoint
        if (seconds_left := self._deadline - time.monotonic()) <= 0:
            raise ModelError(f"The run reached its limit of {endpoint.run_seconds:,} s.", is_lasting=True)
        reserved = size_of(prompt) + endpoint.reply_tokens
        if not self._ledger.reserve(reserved):
            raise ModelError("The day's budget of tokens does not allow another request.", is_lasting=True)
        reported, guess = None, reserved
        try:
            reply = self._client.complete(prompt, min(endpoint.timeout_seconds, seconds_left))
            reported, guess = reply.tokens, min(size_of(prompt) + estimate(reply.text), reserved)
            return reply.text
        except ModelError as error:
            reported = error.tokens
            raise
        finally:
            if reported is None or reported > 2 * reserved:
                reported, self.is_estimated = guess, True
            self.tokens += reported
            self._ledger.settle(reserved, reported)
