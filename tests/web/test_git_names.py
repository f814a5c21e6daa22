"""Authors whom git knows only by name."""

import pytest
from django.utils import timezone

from reviewers import identity
from reviewers.models import Person, Role
from reviewhub.pulls import contributions, git_names, work
from reviewhub.pulls.models import PullRequest
from reviewhub.workflow import matches
from reviewhub.workflow.actions import accounts, assignments, rosters
from reviewhub.workflow.openings import Crew
from reviewhub.workflow.refusals import NotAllowed
from tests.support.jobs import run_jobs
from tests.support.pages import Page
from tests.support.project import NAME
from tests.support.stored import StoredRepository, browser_of, person, review


@pytest.fixture
def site(db):
    accounts.account_for("admin", make_admin=True)
    return StoredRepository()


def commit(site, author, **columns):
    count = site.repository.commits.count()
    site.repository.commits.create(sha=str(count), author=author, at=timezone.now(), **columns)


def opened_by(site, number, author, **columns):
    PullRequest.objects.filter(pk=site.open(number).pk).update(author=author, paths=["a.py"], **columns)
    return site.pull(number)


def test_likely_handles_are_offered_and_an_admin_links_one(site):
    commit(site, identity.for_commit_author("Reviewer", "a@example.org"))
    commit(site, identity.for_commit_author("Kay", "committer99@example.org"))
    commit(site, identity.for_commit_author("Stranger", "s@example.org"))
    opened_by(site, 1, identity.for_commit_author("Rae", "rae@example.org"), state=PullRequest.State.MERGED)
    commit(site, person("r2"), pull_number=1)
    hints = {str(name.person): name.handle for name in git_names.with_hints(site.repository.roster)}
    assert hints == {"Reviewer": "reviewer", "Kay": "committer", "Rae": "r2", "Stranger": ""}

    page = Page.at(browser_of("admin"), f"/{NAME}/roster").follow("Link names to handles")
    assert "is not a GitHub handle" in page.press("Link Stranger", handle="a b").text
    assert "That work now counts for r2" in page.press("Link Rae").text

    assert contributions.merged_counts(site.repository.roster) == {person("r2").pk: 1}
    assert identity.for_commit_author("Rae", "rae@example.org") == person("r2")
    assert "has been linked already" in page.press("Link Rae").text
    assert Person.objects.filter(name="Stranger", handle="").exists()


@pytest.mark.parametrize(
    ("name", "email"), [("Committer", "c@example.org"), ("Kay", "committer99@example.org")]
)
def test_nobody_takes_or_approves_what_seems_to_be_their_own(site, name, email):
    pull = opened_by(site, 1, identity.for_commit_author(name, email))
    work.request_routing_of_all(site.repository)
    run_jobs()

    assert matches.find(person("committer")) == []
    with pytest.raises(NotAllowed, match="seems to be your own"):
        assignments.claim(pull.pk, actor=person("committer"))
    with pytest.raises(NotAllowed, match="seems to be your own"):
        review(pull, "committer")


def test_one_pull_request_merged_under_another_name_is_no_hint(site):
    roger = identity.for_commit_author("Roger", "roger@example.org")
    for number, signer in enumerate([roger, roger, person("reviewer")], start=1):
        opened_by(site, number, roger, state=PullRequest.State.MERGED)
        commit(site, signer, pull_number=number)

    assert [name.handle for name in git_names.with_hints(site.repository.roster)] == [""]


def enrolled(site, name):
    author = identity.for_commit_author(name, "kay@example.org")
    commit(site, author)
    rosters.set_member(site.repository, actor=person("admin"), person=author, role=Role.REVIEWER)
    return author


def test_a_member_with_only_a_name_is_marked_and_can_be_given_a_handle(site):
    enrolled(site, "Kay")

    form = Page.at(browser_of("admin"), f"/{NAME}/roster").follow("No handle")
    assert "is not a GitHub handle" in form.press("Save", handle="a b", role="reviewer").text
    form.press("Save", handle="kay-h", role="committer")

    assert site.repository.roster.members.get(person=person("kay-h")).role == Role.COMMITTER
    assert identity.for_commit_author("Kay", "kay@example.org") == person("kay-h")
    assert "No handle" not in browser_of("admin").get(f"/{NAME}/roster").text


def test_giving_a_name_the_handle_of_a_committer_lowers_no_role(site):
    address = f"/{NAME}/roster/{enrolled(site, 'Kay').pk}"

    Page.at(browser_of("admin"), address).press("Save", handle="committer", role="reviewer")

    assert identity.for_commit_author("Kay", "kay@example.org") == person("committer")
    assert site.repository.roster.role_of(person("committer")) == Role.COMMITTER


def test_of_two_members_that_are_spelled_alike_the_handle_is_meant(site):
    name = enrolled(site, "Kay")
    rosters.set_member(site.repository, actor=person("admin"), person=person("kay"), role=Role.REVIEWER)

    assert assignments.assign(site.open(1).pk, actor=person("admin"), handle="Kay") == person("kay")
    crew = Crew.of(site.repository.roster)
    assert crew.called("Kay") == person("kay")
    assert name.pk not in crew.team


def test_a_name_from_git_has_a_to_do_list(site):
    opened_by(site, 1, identity.for_commit_author("Kay", "kay@example.org"))

    assert "Change 1" in browser_of("reviewer").get("/-/authors/Kay").text
