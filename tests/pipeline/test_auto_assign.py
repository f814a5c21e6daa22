from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from reviewhub.jobs.models import Job
from reviewhub.pulls import analyses, work
from reviewhub.pulls.models import Analysis, Event, Origin, PullRequest, Repository, RunState, SyncState
from reviewhub.workflow.actions import accounts, assignments, distributions
from reviewhub.workflow.actions import settings as actions
from reviewhub.workflow.refusals import Outdated
from reviewhub.workflow.staging import restage
from tests.support.github.writing import Desk
from tests.support.pages import Page
from tests.support.project import CLEAN, NAME
from tests.support.repos import noreply
from tests.support.stored import StoredRepository, browser_of, person
from tests.support.suggesting import REASON, assignees, routed, set_profile, written_by_alias

SETTINGS = f"/{NAME}/settings"
FITS = {"reviewer": 0.5}


@pytest.fixture
def site(db):
    """Switched on two days ago. Pull requests are a day old unless they say otherwise."""
    site = StoredRepository()
    site.repository.auto_assigns_since = timezone.now() - timedelta(days=2)
    site.repository.save()
    return site


def run_if_asked():
    asked = Job.objects.filter(kind=work.AUTO_ASSIGN.name)
    for repository_id in asked.values_list("subject", flat=True):
        work.AUTO_ASSIGN.handler(repository_id)
    asked.delete()
    return assignees()


def test_only_a_new_routed_pull_request_with_a_free_expert_is_assigned(site, settings):
    settings.MACHINE_USERS = {"release-robot"}
    set_profile("second-reviewer", accepts_suggestions=False)
    routed(site, 1, FITS)
    routed(site, 2, FITS, days_ago=3)
    routed(site, 3, FITS, routed_epoch=0)
    routed(site, 4)
    routed(site, 5, {"second-reviewer": 1})
    routed(site, 6, FITS, by="dependabot[bot]")
    routed(site, 7, FITS, by="release-robot")
    routed(site, 8, FITS, ci=RunState.FAILED)
    written_by_alias(routed(site, 9), "reviewer")

    assert run_if_asked() == {1: "reviewer"}

    pull = site.pull(1)
    assert (pull.stage, pull.turns.get().who) == ("in_review", "reviewer")
    assert pull.deliveries.get().state == "kept"
    timeline = Page.at(browser_of("reviewer"), f"{pull.get_absolute_url()}/activity").text
    assert f"ReviewHub asked for a review from reviewer automatically. Why: {REASON}." in timeline


def test_it_waits_for_a_draft_or_an_analysis_and_never_tries_twice(site):
    draft = routed(site, 1, FITS, is_draft=True)
    unread = routed(site, 2, FITS, analysis=Analysis.PENDING)
    assert run_if_asked() == {}

    draft.is_draft = False
    draft.save()
    restage(draft)
    assert run_if_asked() == {1: "reviewer"}

    unread.revisions.update(analysis=Analysis.DONE)
    analyses.summarise(unread)
    assert run_if_asked() == {1: "reviewer", 2: "reviewer"}

    assignments.unassign(draft.pk, actor=person("committer"), handle="reviewer")
    assert run_if_asked() == {2: "reviewer"}
    with pytest.raises(Outdated):
        distributions.assign_automatically(draft.pk, person=person("reviewer"))


def test_a_burst_is_spread_within_capacity_and_the_rest_wait_for_room(site):
    set_profile("reviewer", capacity=2)
    set_profile("second-reviewer", capacity=3)
    for number in range(1, 7):
        routed(site, number, {"reviewer": 0.9, "second-reviewer": 0.2})

    assert Counter(run_if_asked().values()) == {"reviewer": 2, "second-reviewer": 3}

    set_profile("reviewer", capacity=3)
    work.request_auto_assignment(site.repository)
    assert run_if_asked()[6] == "reviewer"


def test_an_admin_switches_it_but_not_before_a_git_source_has_been_read(db):
    StoredRepository()
    accounts.account_for("admin", make_admin=True)
    browser, switch = browser_of("admin"), f"{SETTINGS}/automatic-assignment"
    assert browser_of("committer").post(switch, {"switch": "on"}).status_code == 403

    page = Page.at(browser, SETTINGS).press("Switch on")
    since = Repository.objects.get().auto_assigns_since
    browser.post(switch, {"switch": "on"})
    assert Repository.objects.get().auto_assigns_since == since is not None
    page.press("Switch off")

    Repository.objects.update(source=Repository.Source.GIT)
    SyncState.objects.update(finished_at=None)
    assert "Switch on" not in Page.at(browser, SETTINGS).buttons
    browser.post(switch, {"switch": "on"})
    assert Repository.objects.get().auto_assigns_since is None
    logged = Event.objects.filter(kind=Event.Kind.SETTINGS_CHANGED).values_list("text", flat=True)
    assert list(logged) == ["Automatic assignment: off → on", "Automatic assignment: on → off"]


def test_from_git_the_backlog_is_left_and_a_bad_rebase_summons_nobody(project):
    """R21."""
    git = project.git
    git.commit({"widgets/core.py": "def spin():\n    return 0\n"}, "Slow down", author=noreply("reviewer"))
    git.commit({"docs/a.md": "Start.\n"}, "Add docs", author=noreply("second-reviewer"))
    project.open(2, days_ago=0)
    actions.switch_automatic_assignment(project.repository, actor=project.admin, is_on=True)
    project.propose(1, days_ago=0)  # an old one that comes to light late
    project.propose(3, days_ago=30)  # a new one, made of old commits
    onto = "main"
    for index, name in enumerate(["ann", "bob", "cy"]):
        files = {"docs/a.md": f"{name}\n", f"docs/{name}.md": "Hello.\n"}
        onto = git.push_pull(4, files, f"Write (#{90 + index})", onto=onto, author=noreply(name))

    project.sync()

    assert assignees() == {3: "reviewer"}
    assert project.pull(4).suggestions.filter(person=person("second-reviewer")).exists()
    assert project.open(4, CLEAN).events.get(origin=Origin.AUTOMATIC).person == person("reviewer")


def test_it_reaches_github_while_writing_is_on(db, github):
    desk = Desk(github, pulls=1)
    desk.configure(auto_assigns_since=timezone.now() - timedelta(days=2))
    PullRequest.objects.update(analysis=Analysis.DONE, routed_epoch=1)
    desk.pull().suggestions.create(person=desk.reviewer, standing="suggested", fit=0.5)

    work.AUTO_ASSIGN.handler(desk.repository.pk)
    desk.finish()

    pull = desk.read()
    assert (desk.fates, pull.stage) == (["sent"], "in_review")
    assert pull.assignments.get(origin=Origin.SOURCE).person == desk.reviewer
    assert pull.events.filter(kind=Event.Kind.ASSIGNED).get().origin == Origin.AUTOMATIC
