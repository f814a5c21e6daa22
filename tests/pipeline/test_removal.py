import pytest

from reviewers import given_areas
from reviewhub.jobs.models import Job
from reviewhub.pipeline import access
from reviewhub.pipeline.sync import github_repository
from reviewhub.pulls import work
from reviewhub.workflow.actions import sharing, site
from tests.support.github import syncing
from tests.support.jobs import run_jobs
from tests.support.slack import an_admin
from tests.support.stored import StoredRepository

pytestmark = pytest.mark.django_db


def remove(repository):
    site.remove_repository(repository, actor=an_admin(), typed_name=repository.full_name)


def test_a_shared_roster_loses_what_only_the_removed_one_declared():
    stays, goes = StoredRepository().repository, StoredRepository("acme/vault").repository
    sharing.share(goes, actor=an_admin(), host=stays)
    given_areas.adopt(stays.roster, {"Guides": {"paths": ["docs/"]}}, giver=str(stays.pk))
    declared = {"Guides": {"paths": ["secret/"]}, "Locks": {"paths": ["locks/"]}}
    given_areas.adopt(stays.roster, declared, giver=str(goes.pk))

    remove(goes)
    run_jobs()

    areas = stays.roster.areas.filter(name__in=declared)
    assert list(areas.values_list("name", "paths")) == [("Guides", ["docs/"])]


def test_no_job_is_left_to_fail():
    repository = StoredRepository().repository
    work.request_upkeep_of_all(repository)
    work.request_checkups()
    work.request_pruning()

    remove(repository)
    run_jobs()

    assert not Job.objects.exists()


def test_a_sync_under_way_does_not_take_the_name_back(github):
    repository = syncing.add(hosted := github.create_repository())

    remove(repository)
    github_repository.refresh(repository, access.github(repository.full_name))

    assert syncing.add(hosted).pk != repository.pk
