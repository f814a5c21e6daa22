from dataclasses import replace

import pytest

from reviewhub.analysis.change import Change
from reviewhub.analysis.model.review import ask_model
from reviewhub.analysis.standards import load_pack
from reviewhub.limits import Limits
from tests.support.diffs import change_of


class Books:
    """A ledger in memory."""

    def __init__(self):
        self.replies, self.open, self.used, self.budget = {}, [], 0, 10**9

    def recall(self, key):
        return self.replies.get(key)

    def remember(self, key, reply):
        self.replies[key] = reply

    def reserve(self, tokens):
        if is_allowed := self.used + tokens <= self.budget:
            self.open.append(tokens)
        return is_allowed

    def settle(self, reserved, used):
        self.open.remove(reserved)
        self.used += used


@pytest.fixture
def books():
    return Books()


@pytest.fixture
def ask(model_server, books):
    def ask(change, *, description=None, standards=None, also_mask=str, **options):
        change = replace(change if isinstance(change, Change) else change_of(change), description=description)
        standards = standards or load_pack("default")
        advice = ask_model(change, standards, Limits(), model_server.endpoint(**options), books, also_mask)
        assert not books.open
        assert "\n" not in advice.note
        return advice

    return ask
