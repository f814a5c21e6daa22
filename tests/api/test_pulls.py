import json

import pytest
from django.test import Client

from reviewhub.cli import review
from tests.support.jobs import run_one_job
from tests.support.project import BROKEN_IMPORT, NAME


def test_the_list_comes_longest_wait_first_and_pages(project):
    for number, days_ago in ((1, 2), (2, 9), (3, 5)):
        project.propose(number, {f"{number}.txt": "x\n"}, days_ago=days_ago)
    project.sync()

    listed = project.api_of(None).get("/pulls", limit=2, offset=1).json()

    assert (listed["count"], [item["number"] for item in listed["items"]]) == (3, [3, 1])


def test_a_pull_request_has_the_published_shape(project):
    pull = project.open(1, BROKEN_IMPORT, "Rename spin")

    (item,) = project.api_of(None).get("/pulls", q="severity:P0").json()["items"]

    assert item == {
        "number": 1,
        "title": "Rename spin",
        "author": "author",
        "head": pull.head,
        "stage": "needs_reviewer",
        "turn": [
            {
                "who": "pool:reviewers",
                "task": "review",
                "is_estimate": True,
                "evidence_id": None,
                "reason": "Nobody is reviewing it yet",
                "since": f"{pull.created_at:%Y-%m-%dT%H:%M:%SZ}",
            }
        ],
        "analysis": "done",
        "findings": {"P0": 1, "P1": 0, "P2": 0, "P3": 0},
        "ci": None,
        "has_conflict": False,
        "urgency": "on_time",
        "expedite": None,
    }


def test_the_report_is_the_one_that_the_review_command_prints(project, capsys):
    project.open(1, BROKEN_IMPORT | {"notes.txt": "No newline"})

    review.run(["main..refs/pull/1/head", "-C", str(project.git.path), "--format", "json"])

    printed = json.loads(capsys.readouterr().out)
    assert project.api_of(None).get("/pulls/1").json()["report"] == printed


def test_findings_are_null_rather_than_zero_before_the_analysis(project):
    project.propose(1)
    while not project.repository.pulls.exists():
        assert run_one_job()

    pull = project.api_of(None).get("/pulls/1").json()

    assert (pull["analysis"], pull["findings"], pull["report"]) == ("pending", None, None)


def test_each_post_answers_with_the_new_stage(project):
    head = project.open(1, BROKEN_IMPORT).head
    reviewer, committer, author = map(project.api_of, ("reviewer", "committer", "author"))

    assigned = committer.post("/pulls/1/reviewers", handle="reviewer").json()
    stages = [
        reply.json()["stage"]
        for reply in (
            reviewer.post("/pulls/1/reviews", verdict="request_changes", head=head, body="Keep the name"),
            author.post("/pulls/1/comments", body="Nothing uses it"),
            reviewer.post("/pulls/1/ready", head=head, note="Agreed"),
            committer.post("/pulls/1/ready", head=head, note="Needs another look"),
            committer.post("/pulls/1/reviews", verdict="approve", head=head),
        )
    ]

    assert (assigned["stage"], assigned["reviewers"]) == ("in_review", ["reviewer"])
    assert stages == [
        "waiting_on_author",
        "re_review",
        "ready_for_committer",
        "ready_for_committer",
        "approved",
    ]


def test_a_dismissed_finding_stays_in_the_report_but_not_in_the_counts(project):
    project.open(1, BROKEN_IMPORT)
    api = project.api_of("reviewer")
    path = f"/pulls/1/findings/{api.get('/pulls/1').json()['report']['findings'][0]['fingerprint']}"

    pull = api.post(f"{path}/dismiss", reason="Dead code").json()

    assert (pull["findings"]["P0"], pull["report"]["findings"][0]["status"]) == (0, "dismissed")
    assert pull["report"]["assessment"]["ready"] == "yes"
    assert api.post(f"{path}/restore").json()["findings"]["P0"] == 1


def test_a_reviewer_can_be_removed(project):
    project.open()
    api = project.api_of("reviewer")
    api.post("/pulls/1/reviewers", handle="reviewer")

    assert api.client.delete(f"/api/v1/repos/{NAME}/pulls/1/reviewers/reviewer").json()["reviewers"] == []


def test_refusals_have_their_status_and_a_sentence(project):
    head = project.open(1, BROKEN_IMPORT).head
    reviewer, url = project.api_of("reviewer"), f"/api/v1/repos/{NAME}/pulls/1"
    replies = {
        "no token": (401, project.api_of(None).post("/pulls/1/ready", head=head)),
        "wrong token": (401, Client().get(url, headers={"Authorization": "Bearer wrong"})),
        "a cookie": (
            401,
            project.browser_of("reviewer").post(f"{url}/ready", {}, content_type="application/json"),
        ),
        "no role": (403, project.api_of("outsider").post("/pulls/1/reviewers", handle="reviewer")),
        "own": (403, project.api_of("author").post("/pulls/1/reviews", verdict="approve", head=head)),
        "no such pull": (404, reviewer.get(f"/pulls/{10**30}")),
        "no such finding": (404, reviewer.post("/pulls/1/findings/abc/dismiss", reason="x")),
        "no such repository": (404, Client().get("/api/v1/repos/a%00/b/pulls")),
        "no repository named": (404, Client().get("/api/v1/repos")),
        "no such route": (404, reviewer.post("/pulls/1/merge")),
        "old head": (409, reviewer.post("/pulls/1/ready", head="0" * 40, note="x")),
        "wrong method": (405, reviewer.get("/pulls/1/ready")),
        "short head": (422, reviewer.post("/pulls/1/ready", head=head[:8], note="x")),
        "no note": (422, reviewer.post("/pulls/1/ready", head=head)),
        "no head": (422, reviewer.post("/pulls/1/ready", note="x")),
        "verdict": (422, reviewer.post("/pulls/1/reviews", verdict="dismissed", head=head)),
        "stranger": (422, reviewer.post("/pulls/1/reviewers", handle="nobody")),
        "search": (422, reviewer.get("/pulls", q="colour:red")),
        "limit": (422, reviewer.get("/pulls", limit=-1)),
        "not JSON": (422, reviewer.client.post(f"{url}/ready", "{", content_type="application/json")),
        "a huge name": (404, Client().get(f"/api/v1/repos/a/{'x' * 60_000}/pulls")),
        "a list": (422, reviewer.client.post(f"{url}/hand-over", "[]", content_type="application/json")),
    }

    assert {name: reply.status_code for name, (_, reply) in replies.items()} == {
        name: status for name, (status, _) in replies.items()
    }
    assert all(isinstance(reply.json()["detail"], str) for _, reply in replies.values())
    assert project.pull().stage == "needs_reviewer"


@pytest.mark.parametrize(
    ("handle", "status"),
    [(None, 404), ("outsider", 404), ("retired", 404), ("reviewer", 200), ("admin", 200)],
)
def test_a_private_repository_is_seen_by_its_roster_and_admins(project, handle, status):
    project.set_public(False)

    assert project.api_of(handle).get("/pulls").status_code == status


def test_anonymous_reading_can_be_switched_off(project, settings):
    settings.ANONYMOUS_READING = False

    assert project.api_of(None).get("/pulls").status_code == 401
    assert project.api_of("outsider").get("/pulls").status_code == 200


def test_the_description_is_published(client):
    paths = client.get("/api/v1/openapi.json").json()["paths"]

    assert "409" in paths["/api/v1/repos/{owner}/{name}/pulls/{number}/ready"]["post"]["responses"]
