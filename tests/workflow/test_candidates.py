import pytest
from django.utils import timezone

from reviewers.rule_of_thumb import Tally
from reviewhub.pulls.models import Repository
from reviewhub.workflow.candidates import Candidacy
from tests.support.nominating import REMARK, pull, repository_with_committers
from tests.support.stored import person

pytestmark = pytest.mark.django_db


def tallies(repository):
    return {str(each.person): each.progress.tally for each in Candidacy(repository.roster).candidates()}


def test_a_pull_request_counts_once_when_it_is_anothers_has_ended_and_drew_a_remark():
    repository = repository_with_committers()
    pull(repository, 1, reviews=[("cam", REMARK), ("cam", "The test is missing too."), ("cam", "LGTM")])
    reopened = pull(repository, 2, state="closed", reviews=[("cam", REMARK)])
    pull(repository, 3, by=None, reviews=[("cam", REMARK)])
    pull(repository, 4, reviews=[("cam", "LGTM"), ("reviewer", REMARK)])
    pull(repository, 5, state="open", reviews=[("cam", REMARK)])
    pull(repository, 6, by="cam", reviews=[("cam", REMARK)])
    pull(repository, 7, by="cam", state="closed")

    record = Candidacy(repository.roster).record_of(person("cam"))

    assert list(tallies(repository).items()) == [("cam", Tally(1, 3)), ("author", Tally(2, 0))]
    assert [each.number for each in record.reviewed + record.merged] == [3, 2, 1, 6]
    assert {each.number: each.why_not_counted for each in record.uncounted} == {
        4: "No substantive remark",
        5: "Still open: it counts once merged or closed",
        6: "The reviewer’s own pull request",
    }

    reopened.state = "open"
    reopened.save()
    assert tallies(repository)["cam"] == Tally(1, 2)


def test_machines_and_active_members_are_no_candidates_and_other_rosters_do_not_count(settings):
    settings.MACHINE_USERS = {"ci-account"}
    repository = repository_with_committers()
    everyone = [(handle, REMARK) for handle in ("lint[bot]", "CI-Account", "ann", "reviewer", "retired")]
    pull(repository, 1, by="deps[bot]", reviews=everyone)
    pull(repository_with_committers("other/thing"), 1, reviews=everyone)

    assert tallies(repository) == {"retired": Tally(0, 1)}
    assert not Candidacy(repository.roster).record_of(person("ci-account")).reviewed


def test_a_git_source_also_credits_commits_that_name_a_pull_request_it_has_no_ref_for():
    repository = repository_with_committers()
    Repository.objects.update(source="git", reads_reviews=False)
    pull(repository, 1, by="cam")
    pull(repository, 2, by="cam", head_branch="topic", merge_commit="landed")
    named = {"stored": 1, "landed": 40, "not-our-2": 2, "again": 2, "plain": None}
    for sha, number in named.items():
        repository.commits.create(sha=sha, author=person("cam"), pull_number=number, at=timezone.now())

    merged = Candidacy(repository.roster).record_of(person("cam")).merged

    assert tallies(repository) == {"cam": Tally(3, 0, lacks_reviews=True)}
    assert sorted((each.number, each.title) for each in merged) == [(1, "Change 1"), (2, ""), (2, "Change 2")]
