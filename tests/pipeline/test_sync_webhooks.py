"""From a webhook at the door to what is read again."""

from dataclasses import replace

import pytest
from django.test import Client
from django.utils import timezone

from reviewers import identity
from reviewhub.accounts.models import GitHubToken
from reviewhub.clients.github.user_tokens import UserTokens
from reviewhub.jobs import runner
from reviewhub.jobs.models import Job, Lane
from reviewhub.pulls import hints, work
from reviewhub.pulls.progress import Progress
from tests.support.github import faults
from tests.support.github.syncing import add, read, states
from tests.support.github.webhooks import SECRET, about_check, about_pull, about_repository, signed
from tests.support.jobs import end_pauses

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def secret(settings):
    settings.WEBHOOK_SECRET = SECRET


@pytest.fixture
def hosted(github):
    with github.earlier(days=1):
        hosted = github.create_repository()
        hosted.open_many([({"notes.txt": f"{number}\n"}, "author") for number in range(2)])
    return hosted


@pytest.fixture
def repository(github, hosted):
    """Read once, with its analyses still waiting."""
    repository = add(hosted)
    repository.roster.members.create(person=identity.for_handle("reviewer"), role="reviewer")
    repository = read(repository)
    github.requests.clear()
    return repository


def post(body, headers):
    client = Client(enforce_csrf_checks=True)
    return client.generic("POST", "/-/webhook", body, headers.pop("Content-Type"), headers=headers)


def deliver(event, payload, **options):
    assert post(*signed(event, payload, **options)).status_code == 202


def run_quick_jobs():
    while runner.run_next(Lane.QUICK, "tests"):
        pass


def test_only_a_good_signature_gets_in(settings):
    body, headers = signed("ping", b"Hello, World!")
    published = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    signatures = [published, published[:-1] + "8", "", "sha256=é"]

    replies = [post(body, headers | {"X-Hub-Signature-256": each}) for each in signatures]

    assert [reply.status_code for reply in replies] == [200, 401, 401, 401]
    settings.WEBHOOK_SECRET = ""
    assert "Set REVIEWHUB_WEBHOOK_SECRET" in post(*signed("ping", {}, secret="")).json()["detail"]


@pytest.mark.parametrize("as_form", [False, True])
def test_a_misshapen_payload_is_refused(as_form):
    payloads = [
        b"",
        b"\xff",
        b"[]",
        b"[" * 5_000,
        {"repository": {"id": 2**70}},
        {"pull_request": {"number": "1"}},
        {"organization": {"login": "nul\0"}},
    ]

    assert {post(*signed("pull_request", each, as_form=as_form)).status_code for each in payloads} == {400}


def test_a_webhook_has_a_limit_of_its_own(settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10
    settings.LIMITS = replace(settings.LIMITS, webhook_bytes=100)

    replies = [post(*signed("push", b"{}".ljust(size))) for size in (100, 101)]

    assert [reply.status_code for reply in replies] == [202, 413]


def test_a_burst_is_one_request_that_does_not_wait_for_a_pass(github, hosted, repository):
    work.request_sync(repository)
    assert runner.claim(Lane.BULK, "busy").kind == "sync"
    hosted.pulls[1].review("reviewer")
    hosted.pulls[2].comment("bob")
    hosted.open_pull().checks.run("tests")
    for _ in range(2):
        deliver("pull_request_review", about_pull(hosted.pulls[1]), as_form=True)
        deliver("issue_comment", about_repository(hosted, issue={"number": 2, "pull_request": {}}))
        deliver("pull_request", about_pull(hosted.pulls[3], "opened"))
    deliver("pull_request", about_pull(hosted.pulls[1]) | {"repository": {"id": 7}})
    assert not github.requests

    run_quick_jobs()

    assert github.api_calls == ["SomePulls", "Runs"]
    reviewed, discussed, opened = repository.pulls.order_by("number")
    assert (reviewed.stage, opened.ci) == ("ready_for_committer", "passed")
    assert discussed.events.filter(kind="commented").exists()


def test_r1_a_lost_webhook_or_a_late_one_leaves_no_merged_one_in_an_inbox(hosted, repository):
    opened = about_pull(hosted.pulls[1], "opened")
    for remote in hosted.pulls.values():
        remote.request("reviewer")
    inbox = read(repository).pulls.filter(turns__person__handle="reviewer")
    assert inbox.count() == 2
    hosted.pulls[1].merge()
    read(repository)
    hosted.pulls[2].merge()

    deliver("pull_request", opened)
    hints.refresh_pull(repository.pulls.get(number=2))
    run_quick_jobs()

    assert (states(repository), inbox.count()) == ({1: "merged", 2: "merged"}, 0)


def test_checks_are_found_by_their_commit_and_gathered(github, hosted, repository):
    tip = hosted.branches["main"]
    repository.base_branches.create(name="main", tip=tip)
    first, second = (remote.head for remote in hosted.pulls.values())
    for commit in (first, second, tip):
        hosted.checks_of(commit).run("tests", "SUCCESS" if commit == first else "FAILURE")
        deliver("check_run", about_check(hosted, commit))
        deliver("status", about_repository(hosted, sha=commit))
    run_quick_jobs()
    assert github.api_calls == ["Runs"]
    assert Job.objects.filter(kind=work.REFRESH_CHECKS.name).exists()  # resting, so that more can gather

    end_pauses()
    run_quick_jobs()

    assert github.api_calls == ["Runs", "BranchRuns"]
    assert list(repository.pulls.order_by("number").values_list("ci", flat=True)) == [
        "passed",
        "failed_on_base",
    ]


@pytest.mark.parametrize("meets_the_limit", ["SomePulls", "Board"])
def test_passes_and_refreshes_wait_out_each_others_rate_limit(github, hosted, repository, meets_the_limit):
    def refresh():
        deliver("pull_request", about_pull(hosted.pulls[1]))
        run_quick_jobs()

    hosted.pulls[1].close()
    github.inject(faults.graphql_primary_limit(), times=1, on=meets_the_limit)
    steps = [refresh, lambda: read(repository)]
    for step in steps if meets_the_limit == "SomePulls" else reversed(steps):
        step()
    assert [call for call in github.api_calls if call != "repository"] == [meets_the_limit]
    assert Progress.of(repository).paused_until

    end_pauses()
    run_quick_jobs()

    assert states(repository)[1] == "closed"


def test_a_rename_or_a_removal_does_not_stop_a_refresh(hosted, repository):
    hosted.rename("acme/gadgets")
    hosted.site.create_repository("acme/widgets")
    removed, merged = hosted.pulls.values()
    removed.remove()
    merged.merge()
    for remote in (removed, merged):
        deliver("pull_request", about_pull(remote))

    run_quick_jobs()

    assert states(repository) == {1: "closed", 2: "merged"}


def test_a_push_to_reviewed_code_is_compared_before_the_backlog(hosted, repository):
    reviewed, other = hosted.pulls.values()
    reviewed.review("reviewer")
    for remote in (reviewed, other):
        remote.push({"more.txt": "More.\n"})
        deliver("pull_request", about_pull(remote, "synchronize"))
    work.request_sync(repository)
    run_quick_jobs()

    runner.run_next(Lane.BULK, "tests")

    pull = repository.pulls.get(number=1)
    assert (pull.stage, pull.revision.comparisons.count()) == ("re_review", 1)


def test_news_of_the_repository_itself(hosted, repository):
    Job.objects.all().delete()
    deliver("push", about_repository(hosted, ref="refs/heads/someones-branch"))
    assert not Job.objects.exists()
    deliver("push", about_repository(hosted, ref="refs/heads/main"))
    deliver("installation", {"action": "created", "installation": {"account": {"login": "ACME"}}})
    assert set(Job.objects.values_list("kind", flat=True)) == {"read-history", "sync"}

    deliver("repository", about_repository(hosted, action="privatized"))
    repository.refresh_from_db()
    assert not repository.is_public
    run_quick_jobs()  # it was an old webhook
    repository.refresh_from_db()
    assert repository.is_public


def test_a_renamed_label_is_renamed_on_its_pull_requests(hosted, repository):
    hosted.pulls[1].label("bug")
    read(repository)
    hosted.pulls[1].labels = ["defect"]

    deliver("label", about_repository(hosted, action="edited"))
    run_quick_jobs()

    assert repository.pulls.get(number=1).labels.get().name == "defect"


def test_a_change_of_rights_or_a_withdrawn_consent_is_acted_on_at_once(hosted, repository):
    person = identity.for_account(77, "reader")
    GitHubToken.objects.store(person, UserTokens("access", "refresh", None, None))
    news = {"member": about_repository(hosted), "membership": {"organization": {"login": "acme"}}}
    for event, payload in news.items():
        repository.readers.create(person=person, can_read=True, checked_at=timezone.now())
        deliver(event, payload)
        assert not repository.readers.exists()

    deliver("github_app_authorization", {"action": "revoked", "sender": {"id": 77}})

    assert not GitHubToken.objects.exists()
