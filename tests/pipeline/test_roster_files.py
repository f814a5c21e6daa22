from dataclasses import replace

import pytest

from reviewers import roster_page
from reviewers.models import Role
from reviewhub.pulls.models import Origin
from reviewhub.workflow.actions import roster_files, roster_imports
from reviewhub.workflow.actions.roster_files import Reading
from tests.support.jobs import run_jobs
from tests.support.stored import StoredRepository


def roles(repository):
    return dict(repository.roster.members.values_list("person__handle", "role"))


def follow(repository, path):
    return roster_files.follow(repository, actor=Origin.COMMAND, path=path)


def test_a_roster_follows_the_default_branch_and_outlasts_a_bad_file(bare_project, settings):
    project, repository = bare_project, bare_project.repository
    settings.LIMITS = replace(settings.LIMITS, roster_bytes=100)
    project.git.commit({"team.md": "- @ada\n- @alan\n", "huge.md": "- @grace\n" * 20})
    project.propose(1, {"team.md": "Committers\n- @author\n"})
    for path in ("team.md", "huge.md", "missing.md"):
        follow(repository, path)
    project.sync()

    assert roles(repository) == {"ada": "reviewer", "alan": "reviewer"}
    assert [file.problem[:16] for file in repository.roster_files.all()] == [
        "A roster can hav",
        "There is no such",
        "",
    ]

    def after(text):
        project.git.commit({"team.md": text})
        file = follow(repository, "team.md")  # Asks for a reading, at less cost than a sync.
        run_jobs()
        file.refresh_from_db()
        return roles(repository), bool(file.problem)

    assert after("Moved elsewhere.") == ({"ada": "reviewer", "alan": "reviewer"}, True)
    assert after("- @ada\n") == ({"ada": "reviewer", "alan": "emeritus"}, False)
    assert repository.events.filter(origin=Origin.AUTOMATIC, text__contains="alan: No longer listed").exists()


@pytest.fixture
def repository(db):
    return StoredRepository(roster="- @ada: Old\n- @by-hand").repository


def commit(repository, **texts):
    readings = [
        Reading(follow(repository, path), text, roster_page.read(text.encode()))
        for path, text in texts.items()
    ]
    roster_files.keep_in_step(repository, readings)
    return roles(repository)


def test_only_a_reviewer_whom_no_file_lists_any_more_is_retired(repository):
    commit(
        repository,
        one="Committers\n- @boss\nReviewers\n- @ada: New\n- @both\n- @moved\n- @typo\n- @gone",
        two="- @both",
    )

    now = commit(repository, one="- @ada\n- typo: Docs", two="- @both\n- @moved")

    assert [handle for handle, role in now.items() if role == Role.EMERITUS] == ["gone"]
    assert repository.roster.members.get(person__handle="ada").stated_areas == []
    assert [str(each.person) for each in repository.roster_files.first().lapsed_committers()] == ["boss"]
    assert not repository.events.filter(text__contains="moved: No longer listed")
    assert commit(repository, two="- @gone")["gone"] == Role.REVIEWER


def test_a_file_does_not_bring_back_someone_whom_an_admin_retired(repository):
    commit(repository, one="- @ada")
    repository.roster.members.filter(person__handle="ada").update(role=Role.EMERITUS)

    assert commit(repository, one="- @ada: Docs\n- @alan")["ada"] == Role.EMERITUS


def test_two_files_keep_each_others_areas_and_owners_until_they_are_let_go(repository):
    commit(repository, one="- @ada: Docs\nArea owners\nCI: @ada", two="- @ada: Build\nArea owners\nCI: @ada")
    commit(repository, one="- @ada: Docs")
    ada = repository.roster.members.get(person__handle="ada")
    assert (ada.stated_areas, [area.name for area in ada.owned_areas.all()]) == (["Docs", "Build"], ["CI"])

    commit(repository, two="- @ada: Build")
    assert not ada.owned_areas.exists()

    for path in ("one", "two"):
        roster_files.stop_following(repository, actor=Origin.COMMAND, path=path)
    roster_imports.import_page(repository, actor=Origin.COMMAND, page=roster_page.read(b"- @ada: Tapes"))
    ada.refresh_from_db()
    assert ada.stated_areas == ["Tapes"]
