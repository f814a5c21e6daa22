import json

import pytest

from reviewhub.analysis.report import FindingSource
from tests.support.credentials import GITHUB_TOKEN
from tests.support.model import TOKENS, completion, proposal

BEFORE = """\
def release(self, request):
    table = self.tables.pop(request.id)
    self.stats.released += 1
    self.stats.blocks -= len(table)
    self.log(request)
    request.blocks = None
    for block in table:
        self.free.append(block)
"""
AFTER = BEFORE.replace("in table:", "in table[:-1]:")
LEAK = "for block in table[:-1]:"
CHANGE = {"pool.py": (BEFORE, AFTER)}
MANY = {f"pool{number}.py": (BEFORE, AFTER) for number in range(6)}


def test_a_finding_that_stands_up_is_kept_as_advice(ask, model_server, books):
    model_server.find(LEAK)
    advice = ask(CHANGE)

    (finding,) = advice.findings
    assert (finding.rule, finding.source, finding.source_name) == (
        "model/invariants",
        FindingSource.MODEL,
        "scripted",
    )
    assert [(place.path, place.line) for place in finding.places] == [("pool.py", 7)]
    assert not finding.counts
    assert [request.kind for request in model_server.requests] == ["proposals", "verdict"]
    assert "A block leaks" in model_server.requests[1].user
    assert advice.is_complete
    assert advice.tokens == books.used == 2 * TOKENS
    assert advice.note == (
        "The model `scripted` read 1 part and proposed 1 finding: 0 misquoted, 0 refuted, 1 kept. "
        "It used 240 tokens."
    )


def test_only_code_that_is_at_that_place_in_the_diff_passes(ask, model_server, books):
    quotes = [
        (7, "for block in table[ :-1 ]:", "kept"),
        (7, f"7 +|    {LEAK}", "kept"),
        (8, f"{LEAK}\n    self.free.append(block)", "kept"),
        (8, "self.free.append(block)", "kept"),  # Unchanged, but in the diff.
        (6, LEAK, "misquoted"),
        (-7, LEAK, "misquoted"),
        (10**30, LEAK, "misquoted"),
        (7, "for block in table:", "misquoted"),  # Removed.
        (7, "for block in table[1:]:", "misquoted"),
        (7, f"{LEAK}\n    del block", "misquoted"),
        (7, "table", "misquoted"),
        (2, "table = self.tables.pop(request.id)", "misquoted"),  # Shown, but not in the diff.
    ]
    for line, quote, fate in quotes:
        books.replies.clear()
        model_server.propose = lambda request, found=(line, quote): [proposal(*found)]
        advice = ask(CHANGE)
        assert [outcome.fate for outcome in advice.outcomes] == [fate], quote
        assert len(advice.findings) == (fate == "kept")


def test_a_quote_from_another_part_does_not_pass(ask, model_server):
    model_server.propose = lambda request: [proposal(300, "value_300 = compute(300)")]
    advice = ask({"a.py": "".join(f"value_{n} = compute({n})\n" for n in range(1, 301))}, context_tokens=4096)
    *others, last = [outcome.fate for outcome in advice.outcomes]
    assert (set(others), last) == ({"misquoted"}, "kept")


def test_the_note_counts_each_filter(ask, model_server):
    model_server.find(LEAK)
    model_server.find(LEAK, title="Said twice")
    model_server.find(LEAK, quote="something else entirely")
    model_server.find("self.log(request)", title="A guess")
    model_server.refute("A guess")
    advice = ask(CHANGE)
    assert [finding.title for finding in advice.findings] == ["A block leaks"]
    assert "4 findings: 1 misquoted, 1 repeated, 1 refuted, 1 kept." in advice.note


@pytest.mark.parametrize("fault", ["fail", "babble", "cut_off"])
def test_without_a_second_pass_nothing_is_kept(ask, model_server, fault):
    model_server.find(LEAK)
    getattr(model_server, fault)(only="verdict")
    advice = ask(MANY)
    assert (advice.findings, advice.is_complete) == ((), False)
    assert "3 unchecked, 0 kept" in advice.note
    assert len(model_server.requests) == 6


def test_a_reply_outside_the_schema_is_neither_used_nor_cached(ask, model_server, books):
    good = proposal(7, LEAK)
    wrong = [
        {"line": "7"},
        {"severity": "P9"},
        {"aspect": "../x"},
        {"title": " "},
        {"approve": True},
        {"why": "\ud800"},
    ]
    for reply in ([], {}, {"findings": [good] * 6}, *({"findings": [good | each]} for each in wrong)):
        model_server.babble(json.dumps(reply))
        advice = ask(CHANGE)
        assert advice.note.startswith(
            "The model `scripted` gave no review. A reply did not follow the JSON schema."
        )
    assert not books.replies


def test_a_findings_text_is_bounded_storable_and_masked(ask, model_server, books):
    model_server.find(
        LEAK, title=f"Use\n{GITHUB_TOKEN}\0", what="x" * 390 + " " + GITHUB_TOKEN + " y" * 9_000
    )
    (finding,) = ask(CHANGE).findings
    assert finding.title == "Use ••••••••\N{REPLACEMENT CHARACTER}"
    assert len(finding.what) <= 400
    assert GITHUB_TOKEN[:6] not in f"{finding}{books.replies}"


def test_a_fingerprint_outlasts_lines_and_wording_but_not_code_or_aspect(ask, model_server, books):
    def fingerprint(line, quote=LEAK, above="", after=AFTER, path="pool.py", **fields):
        books.replies.clear()
        model_server.propose = lambda request: [proposal(line, quote, **fields)]
        return ask({path: (above + BEFORE, above + after)}).findings[0].fingerprint

    first = fingerprint(7)
    assert fingerprint(9, "block in table[:-1]", above="import os\n\n", title="Other words") == first
    assert fingerprint(7, aspect="lifecycle") != first
    assert fingerprint(7, path="other.py") != first
    assert fingerprint(7, "for block in table[1:]:", after=AFTER.replace(":-1", "1:")) != first


def test_after_a_push_the_cache_answers_for_the_other_files(ask, model_server):
    model_server.find(LEAK)
    first = ask(MANY)
    again = ask(MANY)
    assert (again.findings, again.tokens) == (first.findings, 0)
    assert "12 answers from the cache" in again.note

    model_server.requests.clear()
    ask(MANY | {"pool3.py": (BEFORE, AFTER + "    return table\n")})
    assert ["pool3.py" in request.user for request in model_server.requests] == [True, True]

    assert ask(MANY, model="another").tokens == first.tokens
    assert ask(MANY, url=f"{model_server.url}/other").tokens == first.tokens


@pytest.mark.parametrize(("status", "requests"), [(500, 3), (401, 1)])
def test_a_failing_endpoint_is_soon_left_alone(ask, model_server, status, requests):
    model_server.fail(status)
    advice = ask(MANY)
    assert (len(model_server.requests), advice.is_complete, advice.tokens) == (requests, False, 0)
    assert f"HTTP {status}" in advice.note


def test_the_time_of_a_run_is_bounded(ask, model_server):
    model_server.stall()
    advice = ask(MANY, run_seconds=0.3)
    assert "The run reached its limit" in advice.note
    assert len(model_server.requests) <= 1


def test_no_request_is_made_past_the_budget(ask, model_server, books):
    books.budget = 100
    advice = ask(MANY)
    assert "budget" in advice.note
    assert (model_server.requests, advice.is_complete) == ([], False)


def test_usage_that_is_missing_or_absurd_is_estimated(ask, model_server, books):
    counts = ({"prompt_tokens": each, "completion_tokens": 1} for each in (-5, 0, 10**12, "many"))
    for usage in (None, *counts):
        books.replies.clear()
        model_server.respond(200, completion('{"findings": []}', usage=usage))
        advice = ask(CHANGE)
        assert 300 < advice.tokens < 1_000
        assert "an estimated" in advice.note
