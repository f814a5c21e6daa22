from datetime import timedelta

import pytest
from django.utils import timezone

from reviewers import given_areas
from reviewers.models import Roster
from reviewhub.accounts.models import ApiToken
from reviewhub.accounts.site import Credential
from reviewhub.jobs.models import Job, Lane
from reviewhub.pulls import work
from reviewhub.pulls.models import SyncState
from reviewhub.pulls.progress import Progress
from reviewhub.workflow.actions import accounts, sharing, site
from reviewhub.workflow.candidates import Candidacy, nominations_awaiting
from reviewhub.workflow.gathering import team_of
from reviewhub.workflow.panel import Panel
from tests.support.jobs import run_jobs
from tests.support.nominating import nominate, pull, repository_with_committers
from tests.support.slack import an_admin
from tests.support.stored import StoredRepository, assign, person


@pytest.fixture
def repository(db):
    return repository_with_committers()


def remove(repository):
    site.remove_repository(repository, actor=an_admin(), typed_name=repository.full_name)


def test_a_removed_repository_leaves_nothing_on_the_roster_that_it_shared(repository):
    other = StoredRepository("acme/other").repository
    sharing.share(other, actor=an_admin(), host=repository)
    given_areas.adopt(other.roster, {"Vault": {"paths": ["/vault/"]}}, giver=str(repository.pk))
    pull(repository, 1, by="cam")
    nomination = nominate(repository)

    remove(repository)

    assert Candidacy(other.roster).candidates() == []
    assert [reach.repository for reach in Candidacy(other.roster).reaches] == [other]
    assert not other.roster.areas.filter(name="Vault").exists()
    run_jobs()
    roster = Roster.objects.get()
    assert (roster.name, roster.nominations.get()) == ("acme/other", nomination)


def test_a_removed_repositorys_nominations_await_nobody(repository):
    nominate(repository)

    remove(repository)

    assert nominations_awaiting(person("sue")) == {}


def test_a_removed_repositorys_jobs_and_tokens_go_at_once(repository):
    accounts.create_token(person("ann"), "Own")
    accounts.create_token(person("ann"), "CI", uploads_to=repository)
    work.request_upkeep_of_all(repository)
    work.request_delivery(pull(repository, 1))

    remove(repository)

    assert Job.objects.get().kind == work.DELETE_REPOSITORY.name
    assert ApiToken.objects.get().name == "Own"


@pytest.mark.parametrize(("token", "is_paused"), [("old", True), ("new", False)])
def test_only_another_credential_ends_the_wait_for_a_rate_limit(repository, settings, token, is_paused):
    settings.GITHUB_TOKEN = ""
    site.set_credential(Credential.GITHUB, {"GITHUB_TOKEN": "old"}, actor=an_admin())
    until = timezone.now() + timedelta(hours=1)
    Job.objects.filter(kind=work.SYNC.name).update(run_after=until, pauses_group=True)
    SyncState.objects.update(paused_until=until)

    site.set_credential(Credential.GITHUB, {"GITHUB_TOKEN": token}, actor=an_admin())

    assert Job.objects.due(Lane.BULK).filter(kind=work.SYNC.name).exists() != is_paused
    assert bool(Progress.of(repository).paused_until) == is_paused


def test_whoever_counts_as_a_bot_has_no_seat(db):
    stored = StoredRepository()
    assign(stored.open(1), "reviewer")

    site.set_machine_user("reviewer", True, actor=an_admin())

    assert Panel(stored.pull(1), team_of(stored.repository.roster)).seats == []
