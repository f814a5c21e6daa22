from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from reviewers.models import Role
from reviewhub.pulls.models import Event
from reviewhub.workflow.actions import assignments
from tests.support.project import NAME

ROSTER = f"/{NAME}/roster"


def test_the_page_shows_roles_areas_and_load(project, client):
    pull = project.open(1, {"widgets/scheduler.py": "x = 1\n"})
    assignments.assign(pull.pk, actor=project.admin, handle="reviewer")

    context = client.get(ROSTER).context

    assert [(title, [(str(m.person), load) for m, load, _ in rows]) for title, rows in context["groups"]] == [
        ("Committers", [("committer", 0)]),
        ("Reviewers", [("reviewer", 1), ("second-reviewer", 0)]),
        ("Emeritus", [("retired", 0)]),
    ]
    assert [(area.name, area.demand) for area in context["areas"]] == [("Scheduler", 1)]


def test_an_upload_is_imported_and_its_bad_lines_are_named(project):
    upload = SimpleUploadedFile("page.txt", "- @ada: Kernels\r\n- Grace Hopper\r\n".encode("utf-16"))

    page = project.browser_of("admin").post(f"{ROSTER}/import", {"file": upload}, follow=True).text

    assert "1 added" in page
    assert "Line 2" in page
    assert project.repository.events.filter(kind=Event.Kind.ROSTER_CHANGED, actor=project.admin).count() == 1


def test_a_paste_with_no_people_is_refused_and_kept(project):
    response = project.browser_of("admin").post(f"{ROSTER}/import", {"text": "Just some prose"})

    assert response.status_code == 422
    assert "No people were found" in response.text
    assert "Just some prose" in response.text


def test_an_admin_adds_a_person_and_sets_their_availability(project):
    browser, back = project.browser_of("admin"), timezone.localdate() + timedelta(days=3)
    browser.post(f"{ROSTER}/add", {"handle": "ada", "role": "reviewer"})
    ada = project.person("ada")

    form = {"role": "committer", "areas": "Kernels (a, b); Docs", "capacity": 2, "away_until": back}
    browser.post(f"{ROSTER}/{ada.pk}", form)

    member = ada.memberships.get()
    assert (member.role, member.stated_areas, member.capacity) == (
        Role.COMMITTER,
        ["Kernels (a, b)", "Docs"],
        2,
    )
    assert member.roster.away_until(timezone.localdate()) == {ada.pk: back}
