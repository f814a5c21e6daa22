"""Who is suggested, and the track record, on stored rows."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from reviewers import stated_areas
from reviewers.models import Person
from reviewhub.pulls import work
from reviewhub.pulls.models import PullRequest, Review, Stage, TrackRecord
from reviewhub.workflow import matches
from reviewhub.workflow.actions import assignments
from tests.support.jobs import run_jobs
from tests.support.pages import Page
from tests.support.project import NAME, Api
from tests.support.stored import StoredRepository, assign, browser_of, hand_off, person, review

pytestmark = pytest.mark.django_db

ROSTER = """
Committers
- @committer
- @Committer-A: Kernels
Reviewers
- @reviewer: Scheduler
- @reviewer-b: Scheduler
- @writer: Docs
Emeritus
- @retired: Scheduler
"""
SCHEDULER, KERNEL, GUIDE = "engine/scheduler.py", "kernels/add.cu", "docs/guide.md"


@pytest.fixture
def stored():
    return StoredRepository(roster=ROSTER)


def member(stored, handle):
    return stored.repository.roster.members.get(person=person(handle))


def merged(stored, number, path, *reviewers, by="author", days_ago=5):
    at = timezone.now() - timedelta(days=days_ago)
    pull = stored.repository.pulls.create(
        number=number,
        title=f"Change {number}",
        author=person(by),
        state=PullRequest.State.MERGED,
        paths=[path],
        created_at=at,
        updated_at=at,
        closed_at=at + timedelta(hours=2),
    )
    for handle in reviewers:
        pull.reviews.create(
            reviewer=person(handle), verdict=Review.Verdict.APPROVE, at=at + timedelta(hours=1)
        )


def route(stored):
    work.request_routing_of_all(stored.repository)
    run_jobs()


def said(number, kind="suggestions"):
    return {entry["handle"]: entry["reasons"] for entry in Api(Client()).get(f"/pulls/{number}").json()[kind]}


def test_r17_an_areas_only_owner_is_not_suggested_for_their_own_change(stored):
    stated_areas.area_named(stored.repository.roster, "Kernels").owners.add(member(stored, "committer-a"))
    pull = stored.open(1, by="committer-a", paths=[KERNEL])

    route(stored)

    assert said(1, "passed_over") == {"Committer-A": ["Is the author, and Kernels has no other owner"]}
    assert "Committer-A" not in said(1)
    assert next(iter(said(1).values())) == ["No evidence for this code, but among the least loaded reviewers"]
    hand_off(pull)
    assert list(said(1)) == ["committer"]


def test_r18_with_the_experts_out_a_committer_is_offered_and_claiming_still_works(stored):
    last_day = timezone.localdate() + timedelta(days=3)
    member(stored, "reviewer").absences.create(first_day=timezone.localdate(), last_day=last_day)
    stored.repository.roster.members.filter(person=person("reviewer-b")).update(capacity=1)
    assign(stored.open(2), "reviewer-b")
    pull = stored.open(1, paths=[SCHEDULER])

    route(stored)

    page = Page.at(browser_of("reviewer-b"), pull.get_absolute_url())
    assert "Nobody is available among the reviewers who know this code." in page.text
    assert f"Not reviewer: away until {last_day.day} {last_day:%B}." in page.text
    assert "Not reviewer-b: at capacity, with 1 of 1 reviews." in page.text
    assert next(iter(said(1))) in ("committer", "Committer-A")
    page.press(next(label for label in page.buttons if label.startswith("Claim")))
    assert stored.pull(1).stage == Stage.IN_REVIEW


def test_r19_someone_who_is_never_suggested_still_approves(stored):
    stored.repository.roster.members.filter(person=person("committer-a")).update(accepts_suggestions=False)
    pull = hand_off(stored.open(1, paths=[KERNEL]))

    route(stored)

    assert list(said(1)) == ["committer"]
    assert said(1, "passed_over") == {"Committer-A": ["Asked not to be suggested"]}
    review(pull, "committer-a")
    assert stored.pull(1).stage == Stage.APPROVED


def test_reviewers_come_before_a_committer_who_knows_more_and_retired_people_and_bots_never(stored):
    for number in range(10, 14):
        merged(stored, number, "engine/loop.py", "committer", "retired", "tidy[bot]")
    merged(stored, 14, "engine/loop.py", "writer", by="newcomer", days_ago=50)
    stored.open(1, paths=["engine/loop.py"])

    route(stored)

    assert said(1) == {
        "writer": ["Reviewed 1 earlier change to engine/loop.py"],
        "committer": [
            "Reviewed 4 earlier changes to engine/loop.py",
            "Reviewed 4 earlier changes by this author",
        ],
    }
    assert list(said(1, "off_roster")) == ["newcomer"]


def test_a_second_person_covers_the_area_that_the_first_does_not(stored):
    for number in range(10, 18):
        merged(stored, number, SCHEDULER, "reviewer", "reviewer-b")
    pull = stored.open(1, paths=[SCHEDULER, GUIDE])

    route(stored)

    first, second, _ = said(1)
    assert (second, said(1)[second][0]) == ("writer", f"As a second reviewer beside {first}, covers Docs")
    assign(pull, "reviewer-b")
    assert next(iter(said(1).values()))[0] == "As a second reviewer beside reviewer-b, covers Docs"


def test_nobody_is_called_second_when_the_first_has_worked_in_both_areas(stored):
    for number in range(10, 14):
        merged(stored, number, GUIDE, "reviewer")
    stored.open(1, paths=[SCHEDULER, GUIDE])

    route(stored)

    assert next(iter(said(1))) == "reviewer"
    assert "second" not in str(said(1))


def test_a_review_counts_while_its_pull_request_is_open_and_unmerged_work_does_not(stored):
    review(stored.open(2, by="reviewer", paths=["tools/run.sh"]), "writer")
    stored.open(1, paths=["tools/run.sh"])

    route(stored)

    assert said(1) == {"writer": ["Reviewed 1 earlier change to tools/run.sh"]}


def test_with_no_evidence_the_least_loaded_take_turns(stored):
    assign(stored.open(20), "writer")
    for number in range(1, 9):
        stored.open(number, paths=["setup.cfg"], ci=None)

    route(stored)

    firsts = {str(stored.pull(number).suggestions.first()) for number in range(1, 9)}
    assert firsts == {"reviewer", "reviewer-b"}


def test_the_track_record_sets_the_ranker_beside_the_busiest_reviewer_and_the_code_owners(stored):
    address = f"/{NAME}/roster/track-record"
    assert "No past reviews to check against yet" in Page.at(Client(), address).text
    stored.repository.base_branches.create(name="main", code_owners="/engine/ @reviewer")
    for number in range(1, 21):
        merged(
            stored,
            number,
            *((SCHEDULER, "reviewer") if number % 2 else (GUIDE, "writer")),
            days_ago=25 - number,
        )

    route(stored)

    record = TrackRecord.objects.get()
    firsts = {method: figures["first"] for method, figures in record.figures.items()}
    assert firsts == {"ranker": 1, "busiest": 0, "code_owners": 0.5}
    page = Page.at(Client(), address)
    assert "Only 18 changes could be scored" in page.text
    assert "Names nobody for 50%" in page.text
    assert page.links["Change 20"] == f"/{NAME}/pull/20"

    route(stored)
    assert TrackRecord.objects.get().replayed_at == record.replayed_at
    merged(stored, 21, GUIDE, "writer", days_ago=1)
    route(stored)
    assert TrackRecord.objects.get().figures["ranker"]["scored"] == 19


def test_an_author_under_another_name_is_handed_nothing_even_with_no_evidence(stored):
    pull = stored.open(1, paths=["setup.cfg"])
    Person.objects.filter(pk=pull.author_id).update(name="Writer")

    route(stored)

    assert pull.suggestions.get(person=person("writer")).obstacle == "Is the author"
    assert ("writer" in said(1), said(1, "passed_over")) == (False, {})


def test_suggestions_follow_load_and_pass_over_whoever_released_it(stored):
    pull, other = stored.open(1, paths=[SCHEDULER]), stored.open(2, paths=[SCHEDULER])
    route(stored)
    first, second = said(1)

    assignments.claim(other.pk, actor=person(first))
    run_jobs()
    assert list(said(1)) == [second, first]

    assignments.release(other.pk, actor=person(first))
    run_jobs()
    assert said(2, "passed_over") == {first: ["Has released it"]}
    assert [match.pull for match in matches.find(person(first))] == [pull]


def test_reviewers_are_offered_after_a_committer_who_alone_knows_the_code(stored):
    stored.open(1, paths=[KERNEL])

    route(stored)

    first, *others = said(1).items()
    assert first[0] == "Committer-A"
    assert [reasons for _, reasons in others] == 2 * [
        ["No evidence for this code, but among the least loaded reviewers"]
    ]


def test_every_expert_who_is_out_is_named_and_with_nobody_at_all_the_page_says_so():
    stored = StoredRepository(roster="\n".join(f"- @expert-{number}: Scheduler" for number in range(7)))
    stored.repository.roster.members.update(capacity=0)
    stored.open(1, paths=[SCHEDULER])
    unknown = stored.open(2, paths=["setup.cfg"])

    route(stored)

    assert len(said(1, "passed_over")) == 7
    assert "no evidence of who knows this code" in Page.at(Client(), unknown.get_absolute_url()).text


def test_an_area_with_only_committers_shows_their_turn_once():
    stored = StoredRepository(roster="Committers\n- @ada: Kernels\n- @bo: Kernels\n- @cy: Kernels")
    pull = stored.open(1, paths=[KERNEL], days_ago=10)

    route(stored)

    text = Page.at(browser_of("bo"), pull.get_absolute_url()).text
    assert text.count("No reviewer covers its area") == 1
    assert "Your turn" in text
    assert "Also the turn of ada, cy" in text
    assert "committers have not taken it in 7 days" in text
