import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from reviewers import identity
from reviewers.models import Person, Role
from reviewhub.pulls.models import Event
from reviewhub.workflow.actions import accounts, rosters
from tests.support.pages import Page
from tests.support.project import NAME
from tests.support.stored import StoredRepository, browser_of, person

ROSTER = f"/{NAME}/roster"


@pytest.fixture
def repository(db):
    return StoredRepository().repository


@pytest.fixture
def admin(repository):
    accounts.account_for("admin", make_admin=True)
    return browser_of("admin")


def preview(browser, **form):
    return Page(browser, browser.post(f"{ROSTER}/import", form))


def test_an_upload_is_previewed_and_then_imported_once(repository, admin):
    content = "- @ada: <script>Kernels\r\n- Grace Hopper\r\n- @committer\r\n".encode("utf-16")

    page = preview(admin, file=SimpleUploadedFile("page.bin", content))

    assert all(words in page.text for words in ("1 added", "<script>Kernels", "Line 2", "stays a committer"))
    assert not Person.objects.with_handle("ada")
    assert "stays a committer" in page.press("Import").text
    assert "0 added" in page.press("Import").text
    assert repository.roster.role_of(person("ada")) == Role.REVIEWER
    assert repository.events.filter(kind=Event.Kind.ROSTER_CHANGED, actor=person("admin")).count() == 1
    assert "Import" not in preview(admin, text="- @ada").buttons


def test_a_preview_that_has_gone_stale_is_shown_again(repository, admin):
    page = preview(admin, text="- @ada\n- @alan", role="committer")
    rosters.set_member(repository, actor=person("admin"), person=person("alan"), role=Role.REVIEWER)

    page = page.press("Import")

    assert (page.status, repository.roster.role_of(person("ada"))) == (409, None)
    assert "reviewer → committer" in page.text
    page.press("Import")
    assert repository.roster.role_of(person("ada")) == Role.COMMITTER


def test_bad_input_is_refused_and_kept(admin):
    page = preview(admin, text="Just some prose")
    damaged = admin.post(f"{ROSTER}/import/confirm", {"content": "é", "previewed": "x"}, follow=True)
    outside = admin.post(f"{ROSTER}/files", {"path": "../team.md"})

    assert (page.status, outside.status_code) == (422, 422)
    assert "No people were found" in page.text
    assert "Just some prose" in page.text
    assert "nothing was imported" in damaged.text
    assert 'value="../team.md"' in outside.text


def test_an_admin_follows_a_file_sees_its_problem_and_stops(repository, admin):
    for _ in range(2):
        page = Page.at(admin, f"{ROSTER}/files").press("Follow", path="/docs/team.md")
    assert "Not read yet" in page.text

    repository.roster_files.update(problem="There is no such file.")
    assert "There is no such file." in admin.get(ROSTER).text
    assert "team.md" not in browser_of("committer").get(ROSTER).text

    assert "No file is followed" in page.press("Stop following docs/team.md").text
    assert "is not being followed" in page.press("Stop following docs/team.md").text
    assert list(repository.events.filter(actor=person("admin")).values_list("text", flat=True)) == [
        "Began to follow `docs/team.md`",
        "Stopped following `docs/team.md`",
    ]


def test_others_can_only_export_and_get_no_addresses(admin):
    identity.add_address(person("reviewer"), "r@example.org")
    committer = browser_of("committer")

    for path in ("import", "import/confirm", "files", "files/stop"):
        assert committer.post(f"{ROSTER}/{path}").status_code == 403
    assert "- @reviewer: Scheduler\n- @second-reviewer: Docs\n" in committer.get(f"{ROSTER}.md").text
    assert "r@example.org" not in committer.get(f"{ROSTER}.csv").text
    assert "r@example.org" in admin.get(f"{ROSTER}.csv").text
