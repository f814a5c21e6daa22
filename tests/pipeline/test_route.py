from datetime import timedelta

import pytest
from django.utils import timezone

from reviewers import codeowners
from reviewers.models import Person
from reviewhub.pipeline import route
from reviewhub.pulls import work
from reviewhub.pulls.models import Origin
from reviewhub.workflow.actions import assignments, git_names, reviews
from tests.support.jobs import run_jobs
from tests.support.repos import noreply

CORE = "widgets/core.py"


def write_core(project, author, value, message="Change", **details):
    project.git.commit({CORE: f"def spin():\n    return {value!r}\n"}, message, author=author, **details)


def routed(project, kind="suggestions", number=1):
    pull = project.api_of(None).get(f"/pulls/{number}").json()
    return {entry["handle"]: entry["reasons"] for entry in pull[kind]}


def reroute(project):
    work.request_routing_of_all(project.repository)
    run_jobs()


def test_a_stated_area_routes_on_day_one(project):
    project.open(1, {"widgets/scheduler/queue.py": "x = 1\n"})

    assert routed(project) == {
        "reviewer": ["Lists Scheduler as an area, and it changes widgets/scheduler/queue.py"]
    }


def test_code_owners_come_from_the_base_branch_and_not_from_the_change(project):
    project.git.commit({".github/CODEOWNERS": "/widgets/ @Second-Reviewer\n", "CODEOWNERS": "* @committer\n"})

    project.open(1, {CORE: "def spin():\n    return 2\n", ".github/CODEOWNERS": "* @reviewer\n"})

    assert routed(project) == {"second-reviewer": ["Code owner of /widgets/"]}


def test_recent_work_on_the_files_ranks_first(project):
    write_core(project, noreply("reviewer"), "old", at=timezone.now() - timedelta(days=400))
    write_core(project, noreply("second-reviewer"), "new")

    project.open()

    assert list(routed(project)) == ["second-reviewer", "reviewer"]
    assert routed(project)["reviewer"] == [f"Wrote 1 earlier change to {CORE}"]


def test_reviews_count_from_trailers_and_from_merged_pull_requests(project):
    write_core(project, noreply("author"), "a", f"Change\n\nReviewed-by: {noreply('reviewer')}")
    earlier = project.open(2)
    reviews.mark_ready(earlier.pk, actor=project.person("second-reviewer"), seen_head=earlier.head)
    project.merge(2)

    project.open(1, {CORE: "def spin():\n    return 3\n"})

    reason = [f"Reviewed 1 earlier change to {CORE}"]
    assert routed(project) == {"reviewer": reason, "second-reviewer": reason}


def test_experts_off_the_roster_are_shown_apart_and_bots_not_at_all(project):
    write_core(project, "Ada Lovelace <ada@example.org>", "a")
    write_core(project, noreply("tidy[bot]"), "b")

    project.open()

    assert list(routed(project, "off_roster")) == ["Ada Lovelace"]
    assert routed(project)["reviewer"] == ["No evidence for this code, but among the least loaded reviewers"]


def test_with_no_roster_the_experts_are_the_suggestions_and_an_admin_can_assign_them(bare_project):
    write_core(bare_project, "Ada Lovelace <ada@example.org>", "a")
    bare_project.open()
    assert list(routed(bare_project)) == ["Ada Lovelace"]

    reply = bare_project.api_of("admin").post("/pulls/1/reviewers", handle="Ada Lovelace")

    assert reply.json()["stage"] == "in_review"


@pytest.mark.django_db(transaction=True)
def test_a_name_that_is_linked_while_the_router_works_crashes_nothing(project, monkeypatch, caplog):
    write_core(project, "Kay <kay@example.org>", 2)
    project.open(1, {CORE: "def spin():\n    return 3\n"})
    name, read = Person.objects.get(name="Kay"), route.Router.__init__

    def read_and_link(router, repository):
        read(router, repository)
        monkeypatch.undo()
        git_names.link(repository, actor=Origin.COMMAND, person_id=name.pk, handle="second-reviewer")

    monkeypatch.setattr(route.Router, "__init__", read_and_link)
    reroute(project)

    assert "crashed" not in caplog.text
    assert "second-reviewer" in routed(project)


def test_a_roster_address_claims_earlier_commits(project):
    write_core(project, "Ada Lovelace <ada@example.org>", "a")
    project.open()

    project.import_roster("- @ada <Ada@example.org>")
    run_jobs()

    assert (list(routed(project)), routed(project, "off_roster")) == (["ada"], {})


def test_the_author_is_never_suggested_under_any_name(project):
    write_core(project, noreply("reviewer"), "a")
    write_core(project, "Reviewer <private@example.org>", "b")

    project.open(by="reviewer")

    assert "reviewer" not in routed(project)
    assert routed(project, "off_roster") == {}
    assert routed(project, "passed_over") == {"reviewer": ["Is the author"]}


def test_people_who_are_unavailable_are_passed_over_with_the_reason(project):
    for handle in ("reviewer", "second-reviewer", "committer"):
        write_core(project, noreply(handle), handle)
    project.propose(1)
    members, today = project.repository.roster.members, timezone.localdate()
    members.get(person__handle="reviewer").absences.create(first_day=today, last_day=today)
    members.filter(person__handle="committer").update(accepts_suggestions=False)
    members.filter(person__handle="second-reviewer").update(capacity=1)

    assignments.assign(project.open(2).pk, actor=project.admin, handle="second-reviewer")
    run_jobs()

    assert routed(project) == {}
    assert routed(project, "passed_over") == {
        "reviewer": [f"Away until {today.day} {today:%B}"],
        "second-reviewer": ["At capacity, with 1 of 1 reviews"],
        "committer": ["Asked not to be suggested"],
    }


def test_load_breaks_a_tie(project):
    project.import_roster("- @reviewer: Widgets\n- @second-reviewer: Widgets")
    project.propose(1)
    busy = project.open(2)
    assert list(routed(project)) == ["reviewer", "second-reviewer"]

    assignments.assign(busy.pk, actor=project.admin, handle="reviewer")
    reroute(project)

    assert list(routed(project)) == ["second-reviewer", "reviewer"]


def test_the_final_look_goes_to_committers_and_a_draft_to_nobody(project):
    write_core(project, noreply("second-reviewer"), "a")
    project.propose(2, title="[WIP] Spin faster")
    pull = project.open()

    reviews.mark_ready(pull.pk, actor=project.person("reviewer"), seen_head=pull.head)

    assert list(routed(project)) == ["committer"]
    assert routed(project, number=2) == {}


def test_a_code_owners_file_that_is_too_large_is_not_replaced_by_the_next(project, monkeypatch):
    monkeypatch.setattr(codeowners, "MAX_BYTES", 20)
    project.git.commit({".github/CODEOWNERS": "/widgets/ @second-reviewer\n", "CODEOWNERS": "* @committer\n"})

    project.sync()

    assert project.repository.base_branches.get().code_owners == ""
