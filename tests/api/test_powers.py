"""Each power of reviewers and committers, as a script would use it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from reviewhub.pulls.models import Expedite, Snooze
from tests.support.jobs import run_jobs
from tests.support.project import BROKEN_IMPORT, NAME


@pytest.fixture
def head(project):
    return project.open(1, BROKEN_IMPORT | {"tests/test_core.py": "x = 1\n", "NOTES.md": "Hi\n"}).head


@pytest.fixture
def reviewer(project):
    return project.api_of("reviewer")


@pytest.fixture
def second(project):
    return project.api_of("second-reviewer")


@pytest.fixture
def committer(project):
    return project.api_of("committer")


@pytest.fixture
def author(project):
    return project.api_of("author")


def turn(reply):
    assert reply.status_code == 200, reply.json()
    return reply.json()["stage"], [each["who"] for each in reply.json()["turn"]]


def inbox_of(api):
    sections = api.client.get("/api/v1/inbox").json()
    return {each["key"]: [item["number"] for item in each["items"]] for each in sections if each["count"]}


def test_a_claim_is_exclusive_until_it_is_released_or_spent(head, reviewer, second, committer):
    assert turn(reviewer.post("/pulls/1/claim")) == ("in_review", ["reviewer"])
    assert second.post("/pulls/1/claim").status_code == 409
    assert turn(reviewer.delete("/pulls/1/claim")) == ("needs_reviewer", ["pool:reviewers"])
    assert turn(second.post("/pulls/1/claim")) == ("in_review", ["second-reviewer"])
    second.post("/pulls/1/ready", head=head, note="Dead code")
    assert turn(committer.post("/pulls/1/claim")) == ("ready_for_committer", ["committer"])


def test_a_committer_sends_it_back_and_dismisses_an_objection(project, head, reviewer, second, committer):
    assert committer.post("/pulls/1/send-back", head=head, note="Again").status_code == 422
    reviewer.post("/pulls/1/ready", head=head, note="Dead code")
    assert second.post("/pulls/1/send-back", head=head, note="Again").status_code == 403
    assert turn(committer.post("/pulls/1/send-back", head=head, note="Again")) == ("re_review", ["reviewer"])

    assert "committer:</bdi> Again" in project.browser_of("reviewer").get("/-/inbox").text
    assert turn(reviewer.post("/pulls/1/claim")) == ("re_review", ["reviewer"])

    reviewer.post("/pulls/1/reviews", verdict="request_changes", head=head, body="It is used")
    assert second.post("/pulls/1/objections/reviewer/dismiss", reason="No").status_code == 403
    assert committer.post("/pulls/1/objections/committer/dismiss", reason="No").status_code == 404
    dismissed = committer.post("/pulls/1/objections/reviewer/dismiss", reason="It is not").json()

    assert [(each["handle"], each["kind"]) for each in dismissed["verdicts"]] == [("reviewer", "dismissed")]
    assert dismissed["stage"] == "in_review"
    assert "committer:</bdi> It is not" in project.browser_of("reviewer").get("/-/inbox").text


def test_labels_move_the_stage(head, reviewer):
    held = reviewer.post("/pulls/1/labels", name="do-not-merge/hold")

    assert (turn(held), held.json()["labels"]) == (("on_hold", ["reviewer"]), ["do-not-merge/hold"])
    assert reviewer.delete("/pulls/1/labels/Do-Not-Merge/hold").json()["stage"] == "needs_reviewer"
    for name in ("", "..", "two\nlines", "x" * 51, "x" * 60_000):
        assert reviewer.post("/pulls/1/labels", name=name).status_code == 422


def test_an_author_on_the_roster_lifts_only_their_own_hold(project, reviewer, committer):
    project.open(by="reviewer")
    committer.post("/pulls/1/labels", name="rfc-required")
    reviewer.post("/pulls/1/labels", name="hold")

    assert reviewer.delete("/pulls/1/labels/rfc-required").status_code == 403
    assert reviewer.delete("/pulls/1/labels/hold").json()["labels"] == ["rfc-required"]


def test_an_expedite_flag_needs_a_reason_and_runs_out(head, reviewer):
    for body in (
        {"reason": " "},
        *({"reason": "x", "until": f"{year}-01-01T00:00Z"} for year in (2001, 9999)),
    ):
        assert reviewer.post("/pulls/1/expedite", **body).status_code == 422

    flagged = reviewer.post("/pulls/1/expedite", reason="Blocks the release")

    assert turn(flagged) == ("needs_reviewer", ["pool:reviewers"])
    assert flagged.json()["expedite"]["reason"] == "Blocks the release"
    assert reviewer.delete("/pulls/1/expedite").json()["expedite"] is None
    reviewer.post("/pulls/1/expedite", reason="After all")
    Expedite.objects.update(until=timezone.now())
    assert reviewer.get("/pulls/1").json()["expedite"] is None


def test_a_duplicate_stays_closed_through_a_sync_until_it_is_reopened_or_pushed_to(project, head, reviewer):
    project.open(2)
    assert [reviewer.post("/pulls/1/duplicate", of=number).status_code for number in (1, 9)] == [422, 422]

    closed = reviewer.post("/pulls/1/duplicate", of=2)
    assert (turn(closed), closed.json()["related"][0]["number"]) == (("closed", []), 2)
    assert reviewer.post("/pulls/2/duplicate", of=1).status_code == 422
    project.push(2, {"more.txt": "x\n"})
    assert project.pull(1).stage == "closed"
    assert reviewer.delete("/pulls/1/duplicate").json()["stage"] == "needs_reviewer"

    reviewer.post("/pulls/1/duplicate", of=2)
    assert project.push(1, {"more.txt": "x\n"}).stage == "needs_reviewer"


def test_a_design_question_holds_it_until_someone_asked_answers(project, head, reviewer, second, committer):
    roster = project.repository.roster
    roster.sigs.create(name="Core").members.add(roster.members.get(person__handle="second-reviewer"))
    for to in (
        {},
        {"committer": "second-reviewer"},
        {"sig": "None"},
        {"sig": "Core", "committer": "committer"},
    ):
        assert reviewer.post("/pulls/1/escalations", question="Why?", **to).status_code == 422

    reviewer.post("/pulls/1/escalations", question="Rename it?", committer="committer")
    asked = reviewer.post("/pulls/1/escalations", question="Keep an alias?", sig="core")
    first, last = (f"/pulls/1/escalations/{each['id']}" for each in asked.json()["escalations"])

    assert turn(asked) == ("on_hold", ["committer", "second-reviewer"])
    assert (second.post(f"{first}/answer", body="Yes").status_code, second.delete(first).status_code) == (
        403,
        403,
    )
    assert turn(second.post(f"{last}/answer", body="For one release")) == ("on_hold", ["committer"])
    assert committer.post(f"{last}/answer", body="Never").status_code == 409
    assert turn(reviewer.delete(first)) == ("needs_reviewer", ["pool:reviewers"])


def test_an_author_answers_a_finding_and_a_reviewer_rules(head, reviewer, author):
    path = f"/pulls/1/findings/{author.get('/pulls/1').json()['report']['findings'][0]['fingerprint']}"

    def state(reply):
        assert turn(reply) == ("needs_reviewer", ["pool:reviewers"])
        return reply.json()["finding_answers"][0]["state"], reply.json()["findings"]["P0"]

    assert (
        reviewer.post(f"{path}/accept").status_code,
        reviewer.post(f"{path}/answer", body="x").status_code,
    ) == (404, 403)
    assert state(author.post(f"{path}/answer", body="Dead code")) == ("waiting", 1)
    assert author.post(f"{path}/accept").status_code == 403
    assert state(reviewer.post(f"{path}/reopen", reason="cli.py runs it")) == ("reopened", 1)
    assert "notices" in inbox_of(author)
    assert state(author.post(f"{path}/answer", body="cli.py goes next")) == ("waiting", 1)
    assert "notices" not in inbox_of(author)
    assert state(reviewer.post(f"{path}/accept")) == ("accepted", 0)


def test_either_side_hands_the_turn_over(head, reviewer, author):
    assert turn(reviewer.post("/pulls/1/hand-over")) == ("waiting_on_author", ["author"])
    assert turn(author.post("/pulls/1/hand-over")) == ("re_review", ["reviewer"])
    assert reviewer.post("/pulls/1/hand-over", to="committer").status_code == 422
    assert reviewer.post("/pulls/1/hand-over", to="outsider", reason="Knows it").status_code == 422

    handed = reviewer.post("/pulls/1/hand-over", to="pool:committers", reason="Beyond me")

    assert turn(handed) == ("re_review", ["pool:committers"])
    last = reviewer.get("/pulls/1/events").json()[-1]
    assert (last["id"], last["actor"], last["text"]) == (
        handed.json()["turn"][0]["evidence_id"],
        "reviewer",
        "Beyond me",
    )


def test_handing_on_a_first_look_passes_the_assignment(head, reviewer):
    reviewer.post("/pulls/1/claim")

    handed = reviewer.post("/pulls/1/hand-over", to="second-reviewer", reason="Knows it")

    assert (turn(handed), handed.json()["reviewers"]) == (
        ("in_review", ["second-reviewer"]),
        ["second-reviewer"],
    )


def test_a_snooze_is_private_and_ends_at_a_mention_or_on_its_date(head, reviewer, second, author):
    reviewer.post("/pulls/1/claim")
    events = reviewer.get("/pulls/1/events").json()

    with_no_body = reviewer.client.generic("POST", f"/api/v1/repos/{NAME}/pulls/1/snooze")
    assert turn(with_no_body) == ("in_review", ["reviewer"])
    assert (inbox_of(reviewer), reviewer.get("/pulls/1/events").json()) == ({"snoozed": [1]}, events)
    assert second.get("/pulls/1").json()["you"]["snoozed_until"] is None
    author.post("/pulls/1/comments", body="Any news?")
    assert "snoozed" in inbox_of(reviewer)
    author.post("/pulls/1/comments", body="@Reviewer, any news?")
    assert "snoozed" not in inbox_of(reviewer)

    reviewer.post("/pulls/1/snooze", until=(timezone.now() + timedelta(hours=1)).isoformat())
    Snooze.objects.update(until=timezone.now())
    assert "snoozed" not in inbox_of(reviewer)


def test_a_file_is_viewed_until_its_edits_change(project, head, reviewer):
    def unviewed():
        return reviewer.get("/pulls/1").json()["you"]["unviewed"]

    assert unviewed() == ["tests/test_core.py", "widgets/core.py"]
    for path in unviewed():
        reviewer.post("/pulls/1/viewed", head=head, path=path)
    assert (unviewed(), reviewer.post("/pulls/1/viewed", head=head, path="no.py").status_code) == ([], 404)

    project.push(1, {"tests/test_core.py": "x = 2\n"})

    assert unviewed() == ["tests/test_core.py"]


def test_a_refresh_finds_a_merge_that_no_webhook_told_of(project, head, reviewer):
    reviewer.post("/pulls/1/claim")
    project.git.git("merge", "--quiet", "--no-ff", "--no-edit", head)

    reviewer.post("/pulls/1/refresh")
    run_jobs()

    assert (project.pull().stage, inbox_of(reviewer)) == ("merged", {})


def test_it_explains_what_one_cannot_do(head, reviewer):
    cannot = reviewer.get("/pulls/1").json()["you"]["cannot"]

    assert set(cannot) == {"start_ci", "send_back", "dismiss_objection", "answer_finding"}
    assert reviewer.post("/pulls/1/ci", head=head).json() == {"detail": cannot["start_ci"]}


def test_an_author_needs_no_token_for_their_list(project, head, reviewer):
    reviewer.post("/pulls/1/reviews", verdict="request_changes", head=head, body="No")
    anyone = project.api_of(None).client

    (item,) = anyone.get("/api/v1/authors/Author").json()[0]["items"]

    assert (item["repository"], item["turn"][0]["task"]) == ("acme/widgets", "answer")
    assert anyone.get("/api/v1/inbox").status_code == 401
    project.set_public(False)
    assert anyone.get("/api/v1/authors/author").status_code == 404
