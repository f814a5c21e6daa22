"""Findings that go to GitHub as the comments of a review."""

import pytest
from django.test import Client

from reviewhub.pulls.models import Repository, Review
from reviewhub.pulls.threads import threads_of
from reviewhub.workflow.actions import own_findings, reviews
from tests.support.credentials import GITHUB_TOKEN
from tests.support.findings import found, give_diff, write_finding
from tests.support.github import faults
from tests.support.github.writes import invalid
from tests.support.github.writing import too_late
from tests.support.pages import Page

Verdict = Review.Verdict
ZERO_WIDTH = "\u200b"


@pytest.fixture
def pull(desk):
    """Our diff of it shows line 40 of app.py, and GitHub's does not."""
    desk.remote.push({"app.py": "a\nb\nc\n"})
    return give_diff(desk.read(), {"app.py": "@@ -0,0 +1,3 @@\n+a\n+b\n+c\n@@ -9,0 +40 @@\n+z\n"})


def send(desk, pull, *findings, verdict=Verdict.COMMENT, body=""):
    reviews.review(
        pull.pk, actor=desk.reviewer, verdict=verdict, seen_head=pull.head, body=body, findings=findings
    )


def test_they_go_once_in_one_request_and_come_back_as_the_same_threads(desk, pull):
    desk.configure(ci_trigger=Repository.CiTrigger.COMMENT, ci_argument="ok to test")
    what = (
        f"@boss, see https://docs.example/a/b\n/lgtm ok to test {GITHUB_TOKEN}\n```suggestion\nq @ k / 2\n```"
    )
    own = write_finding(pull, desk.reviewer, path="app.py", line=1, end_line=2, what=what)
    quoting = {"source": "tool", "source_name": "ruff", "what": "`@bot /merge` <b>#12</b>"}
    tool = found(pull, "tool", ("elsewhere.py", 9), ("app.py", 3), **quoting)
    outside, whole = found(pull, "outside", ("app.py", 20)), found(pull, "whole")
    desk.github.inject(too_late(faults.bad_gateway), on="review", times=1)

    send(desk, pull, own, tool, outside, whole)
    send(desk, pull, own, tool, outside, whole)
    own_findings.edit(pull.pk, actor=desk.reviewer, fingerprint=own, seen_head=pull.head, title="Later")
    assert [(each.line, each.url) for each in threads_of(pull)] == [(1, ""), (3, "")]
    desk.finish()

    (review,), (first, second) = desk.remote.reviews, desk.remote.threads
    assert (desk.written, desk.fates, review.author.login) == (["review"], ["sent"], "reviewer")
    assert [(t.path, t.start_line, t.line) for t in (first, second)] == [
        ("app.py", 1, 2),
        ("app.py", None, 3),
    ]
    by_hand, by_tool = first.comments[0].body, second.comments[0].body
    assert by_hand.startswith("**[P1 High]** Leaks a block\n")
    assert "Source: Reviewer reviewer." in by_hand
    assert "```\nq @ k / 2\n```" in by_hand
    assert "https://docs.example/a/b" in by_hand
    assert "Source: Tool ruff." in by_tool
    assert "Also at `elsewhere.py:9`" in by_tool
    for harm in ("@boss", "/lgtm", "ok to test", GITHUB_TOKEN, "suggestion", "@bot", "/merge", "<b>", "#12"):
        assert harm not in by_hand + by_tool
    assert review.body.startswith("See 2 comments on the code.")
    assert "Found outside\n\nAt `app.py:20`" in review.body
    assert "Found whole\n\nIt is slow.\n\n<sub>Source: Rule code/slow." in review.body.replace(ZERO_WIDTH, "")

    desk.remote.reply("author", "It is freed by the pool.")
    pull = desk.read()
    assert [each.state for each in threads_of(pull)] == ["unanswered", "answered"]
    assert pull.reviews.get(reviewer=desk.reviewer).is_substantive
    activity = Page.at(Client(), f"{pull.get_absolute_url()}/activity").text
    assert (activity.count("P1 High Leaks a block"), "<sub>" in activity) == (1, False)
    assert "It is freed by the pool." in activity
    desk.remote.threads.clear()
    desk.remote.edit()
    assert threads_of(desk.read()) == []


@pytest.mark.parametrize("lost_replies", [(), (0, 2)])
def test_a_refused_position_costs_no_word(desk, pull, lost_replies):
    for after in lost_replies:
        desk.github.inject(too_late(faults.bad_gateway), on="review", after=after, times=1)
    good, bad = found(pull, "good", ("app.py", 1)), found(pull, "bad", ("app.py", 40))

    send(desk, pull, good, bad, verdict=Verdict.REQUEST_CHANGES, body="Two things.")
    desk.finish()

    (review,) = desk.remote.reviews
    assert (desk.fates, review.state, desk.remote.threads) == (["sent"], "CHANGES_REQUESTED", [])
    assert desk.written == ["review"] * (3 if lost_replies else 2)
    assert review.body.startswith("Two things.")
    assert "Found good\n\nAt `app.py:1`" in review.body
    assert "Found bad\n\nAt `app.py:40`" in review.body
    pull = desk.read()
    assert (pull.reviews.count(), len(threads_of(pull))) == (1, 2)


def test_after_a_refusal_for_another_reason_a_retry_has_the_positions_again(desk, pull):
    desk.github.inject(faults.answer(invalid("User can only have one pending review")), on="review", times=2)
    send(desk, pull, found(pull, "good", ("app.py", 1)))
    desk.finish()
    assert "one pending review" in desk.fates[0]

    desk.retry_first()
    desk.finish()

    assert (desk.fates, len(desk.remote.reviews), len(desk.remote.threads)) == (["sent"], 1, 1)
