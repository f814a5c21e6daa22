import difflib
from dataclasses import replace

import pytest

from reviewhub.analysis.change import Change
from reviewhub.analysis.model.review import ask_model
from reviewhub.analysis.standards import load_pack
from reviewhub.git.diff import FileDiff, FileStatus
from reviewhub.git.tree import Entry
from reviewhub.limits import Limits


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


def change_of(files):
    """From `{path: (before, after)}`, or the text of a new file. Quicker than git."""
    diffs, blobs = [], {}
    for path, sides in files.items():
        before, after = ("", sides) if isinstance(sides, str) else sides
        rows = list(difflib.unified_diff(before.splitlines(True), after.splitlines(True)))[2:]
        added, removed = (sum(row[0] == sign for row in rows) for sign in "+-")
        old, new = (
            Entry("100644", f"{side} {path}") if text else None for side, text in enumerate((before, after))
        )
        blobs |= {f"0 {path}": before.encode(), f"1 {path}": after.encode()}
        diffs.append(
            FileDiff(path, None, FileStatus.MODIFIED, added, removed, False, "".join(rows), old=old, new=new)
        )
    return Change(None, "", "", tuple(diffs), blobs=blobs)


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
