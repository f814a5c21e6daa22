from datetime import timedelta

import pytest
from django.utils import timezone

from reviewhub.analysis.outline.values import Outline
from reviewhub.analysis.roadmap.aligning import ELSEWHERE, GONE, REFUSED
from reviewhub.analysis.roadmap.references import MOST_ISSUES, TOO_MANY
from reviewhub.analysis.secrets import MASK
from reviewhub.jobs.models import Job
from reviewhub.pipeline.sync import webhooks
from reviewhub.pulls import work
from reviewhub.pulls.issues import store_issue
from reviewhub.pulls.models import IssueLink, SyncState
from reviewhub.pulls.roadmaps import alignment_of
from tests.support.credentials import GITHUB_TOKEN
from tests.support.github import faults
from tests.support.github.syncing import add, days_ago, make_sweep_due, read
from tests.support.github.webhooks import about_pull, about_repository
from tests.support.jobs import end_pauses, run_jobs, run_one_job

pytestmark = pytest.mark.django_db


def run_reading():
    """And nothing else, as analysing is slow."""
    readings = (work.READ_ISSUES, work.SYNC_ISSUES, work.REFRESH_ISSUES)
    Job.objects.exclude(kind__in=[kind.name for kind in readings]).delete()
    run_jobs()


def poll(repository):
    repository = read(repository)
    run_reading()
    return repository


def alignment(repository, pull):
    return alignment_of(repository.pulls.get(number=pull.number), Outline())


def shown(repository, pull):
    roadmaps = alignment(repository, pull).roadmaps
    return {each.reference: each.problem or [item.text for item in each.items] for each in roadmaps}


def asked(github):
    names = ("LinkedIssues", "SomeIssues", "Issues", "issue")
    calls = [name for name in github.api_calls if name in names]
    github.requests.clear()
    return calls


def test_a_number_may_be_an_issue_or_not(any_github):
    hosted, secret = any_github.create_repository(), any_github.create_repository("acme/other")
    plan = hosted.open_issue(f"Plan {GITHUB_TOKEN}", f"- [ ] Use {GITHUB_TOKEN}", author="ann")
    deleted, moved = hosted.open_issue(), hosted.open_issue(body="- [ ] Not for everyone")
    deleted.is_deleted = True
    moved.transfer(secret)
    known = hosted.open_pull()
    pull = hosted.open_pull(body=f"acme/other#1, #2, #3, #{known.number}, #6, #99. Fixes #1.")
    repository = read(add(hosted))
    hosted.open_pull()  # which we do not know yet

    run_reading()
    work.request_issues(repository)  # Without a token, one pass is not enough.
    run_reading()

    assert shown(repository, pull) == {
        "#1": [f"Use {MASK}"],
        **dict.fromkeys(["#2", "#3", "#99"], GONE),
        "acme/other#1": ELSEWHERE,
    }
    [issue] = repository.issues.all()
    assert (issue.title, str(issue.author), issue.created_at) == (f"Plan {MASK}", "ann", plan.created_at)
    assert GITHUB_TOKEN not in issue.body


def test_polling_follows_edits_and_links_and_reads_only_what_changed(github):
    hosted = github.create_repository()
    plan, linked = hosted.open_issue(body="- [ ] One"), hosted.open_issue(body="- [ ] Linked")
    with github.earlier(hours=1):
        pull, other = hosted.open_pulls(2, body="Part of #1")
    repository = poll(add(hosted))
    assert asked(github) == ["Issues", "Issues", "LinkedIssues"]

    poll(repository)
    assert asked(github) == ["Issues"]

    plan.edit("- [ ] Two")
    poll(repository)
    assert (asked(github), shown(repository, other)) == (["Issues"], {"#1": ["Two"]})

    # None of these counts as an update, so they wait for the daily sweep.
    hidden = github.create_repository("acme/hidden", private=True).open_issue()
    public = github.create_repository("acme/public").open_issue()
    linked.pulls = hidden.pulls = public.pulls = [pull]
    plan.is_deleted = True
    make_sweep_due(repository)
    IssueLink.objects.update(checked_at=days_ago(2))
    poll(repository)
    assert shown(repository, pull) == {"#2": ["Linked"], "acme/public#1": ELSEWHERE, "#1": GONE}
    assert [issue.number for issue in repository.issues.present()] == [2]

    linked.pulls = public.pulls = []
    pull.body, pull.updated_at = " ".join(f"a/b#{n}" for n in range(1, MOST_ISSUES + 2)), github.now()
    poll(repository)
    assert list(shown(repository, pull)) == [f"a/b#{n}" for n in range(1, MOST_ISSUES + 1)]
    assert alignment(repository, pull).notes == (TOO_MANY,)


def test_a_webhook_is_a_hint_and_failures_cost_a_sentence(github):
    hosted = github.create_repository()
    plan, pull = hosted.open_issue(body="- [ ] One"), hosted.open_pull(body="#1")
    plan.pulls, hosted.shows_issues = [pull], False

    def hint(number):
        payload = about_repository(hosted, action="edited", issue={"number": number, "body": "- [ ] Forged"})
        webhooks.receive("issues", webhooks.Payload.model_validate(payload))
        run_reading()

    repository = poll(add(hosted))
    assert shown(repository, pull) == {"#1": REFUSED}
    assert (Job.objects.count(), SyncState.objects.get().error) == (0, "")

    hosted.shows_issues = True
    github.inject(faults.bad_gateway, on="SomeIssues")  # REST steps in
    hint(1)
    assert shown(repository, pull) == {"#1": ["One"]}

    plan.edit("- [ ] Two")
    github.inject(faults.unavailable)
    hint(1)
    IssueLink.objects.update(checked_at=days_ago(2))
    work.request_issues(repository)
    run_reading()
    assert shown(repository, pull) == {"#1": ["One"]}
    assert alignment(repository, pull).notes[0].startswith("#1 may be out of date.")

    github.recover()
    github.inject(faults.graphql_primary_limit(), on="SomeIssues", times=1)
    hint(1)
    assert SyncState.objects.get().paused_until > timezone.now() + timedelta(minutes=20)
    assert shown(repository, pull) == {"#1": ["One"]}
    end_pauses()
    run_reading()
    assert shown(repository, pull) == {"#1": ["Two"]}
    assert not any("out of date" in note for note in alignment(repository, pull).notes)

    plan.pulls, pull.body, pull.updated_at = [], "a/b#1", github.now()
    webhooks.receive("pull_request", webhooks.Payload.model_validate(about_pull(pull)))
    run_one_job()
    run_reading()
    assert shown(repository, pull) == {"a/b#1": ELSEWHERE}


def test_a_git_source_has_only_the_issues_that_it_is_given(anonymous_github):
    hosted = anonymous_github.create_repository()
    hosted.create_branch("cache")
    hosted.commit({"cache.py": ""}, "Add a cache\n\nPart of #1.", branch="cache")
    repository = poll(add(anonymous_github.folder / f"{hosted.id}.git"))
    [pull] = repository.pulls.all()
    assert shown(repository, pull) == {"#1": "This repository is read through git, which has no issues."}

    store_issue(repository, 1, "Plan", "- [ ] One")
    assert shown(repository, pull) == {"#1": ["One"]}
    assert alignment(repository, pull).roadmaps[0].url == ""
