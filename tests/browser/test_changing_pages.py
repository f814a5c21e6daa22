"""Pages that stay open while things change. The server is in this process, so the tests run its jobs."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from reviewhub.pulls import work
from reviewhub.pulls.models import Delivery, Event, Review, ViewedFile
from tests.support.jobs import run_jobs, run_one_job
from tests.support.project import BROKEN_IMPORT, CLEAN, NAME

PHONE = {"width": 375, "height": 600}


@pytest.fixture(scope="module", autouse=True)
def database_beside_playwright():
    """Playwright keeps an event loop running, which Django takes for asynchronous code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield


@pytest.fixture
def site(live_server, project, page, settings):
    session = project.browser_of("reviewer").cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    yield f"{live_server.url}/{NAME}"
    page.goto("about:blank")  # stops its polling before the database is emptied


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def test_a_refusal_is_in_view_and_a_second_tap_approves_nothing(page, site, project):
    project.open()
    page.set_viewport_size(PHONE)
    page.goto(f"{site}/pull/1")
    head = project.push(1, BROKEN_IMPORT).head

    page.get_by_label("Your note").fill("Looks right")
    press(page, "Approve")
    expect(page.locator(".review-form").get_by_role("alert")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(page.get_by_label("I have read")).to_be_focused()
    page.evaluate("document.querySelector('.review-form').noValidate = true")
    press(page, "Approve")
    assert not Review.objects.exists()

    page.get_by_label("I have read").check()
    press(page, "Approve")
    assert list(Review.objects.values_list("head", "body")) == [(head, "Looks right")]


def test_a_refused_dismissal_is_in_view(page, site, project):
    project.open(1, BROKEN_IMPORT)
    page.set_viewport_size(PHONE)
    page.goto(f"{site}/pull/1")

    page.get_by_text("Dismiss…").first.click()
    expect(page.get_by_role("link", name="Review and reviewers")).to_be_in_viewport()
    page.get_by_label("Why it needs no change").first.fill(" ")
    press(page, "Dismiss finding")

    expect(page.get_by_role("alert")).to_be_focused()
    expect(page.get_by_role("alert")).to_be_in_viewport()


def test_a_draft_is_kept_until_it_is_recorded(page, site, project):
    project.propose(2)
    project.open()
    note, warning = page.get_by_label("Your note"), page.get_by_text("since you began this")
    page.goto(f"{site}/pull/1")
    note.fill("Half a thought")

    page.get_by_role("link", name="Files").click()
    page.get_by_label("Someone to assign").select_option("committer")
    press(page, "Assign")
    expect(note).to_have_value("Half a thought")
    expect(warning).to_be_hidden()
    page.goto(f"{site}/pull/2")
    expect(note).to_have_value("")

    project.push(1, CLEAN | {"notes.txt": "More\n"})
    page.goto(f"{site}/pull/1")
    expect(warning).to_be_visible()
    press(page, "Ask the author")
    page.reload()
    expect(note).to_have_value("")
    assert Review.objects.get().body == "Half a thought"


@pytest.mark.parametrize("tab", ["", "/activity"])
def test_the_whole_page_follows_the_analysis_and_then_stops_asking(page, site, project, tab):
    project.sync()
    project.propose(1, BROKEN_IMPORT)
    work.request_sync(project.repository)
    run_one_job()
    page.goto(f"{site}/pull/1{tab}")
    expect(page.locator("#verdict")).to_contain_text("Not analysed yet")
    page.get_by_label("Your note").fill("Still typing")

    run_jobs()

    expect(page.locator("#poll")).not_to_have_attribute("hx-trigger", "every 2s")
    expect(page.locator("#verdict")).to_contain_text("Ready to merge? No")
    expect(page.locator("#pull-facts")).to_contain_text("+1 −1")
    expect(page.locator("#tabs")).to_contain_text("Files 1")
    expect(page.get_by_role("button", name="Assign reviewer")).to_be_visible()
    expect(page.get_by_text("marking it ready needs a note")).to_be_visible()
    expect(page.get_by_label("Your note")).to_have_value("Still typing")
    expect(page.get_by_label("Your note")).to_be_focused()


def test_viewing_a_file_and_sending_a_write_need_no_reload(page, site, project):
    pull = project.open(1, CLEAN | {"notes.txt": "More\n"})
    project.browser_of("reviewer").post(f"/{NAME}/pull/1/claim", {"head": pull.head})
    pull.deliveries.create(event=Event.objects.get(kind="assigned"))
    page.goto(f"{site}/pull/1/files")
    page.evaluate("window.isFirstLoad = true")
    viewed, diff = page.get_by_role("button", name="Viewed widgets/core.py"), page.get_by_text("return 2")

    viewed.click()
    expect(page.get_by_text("1 of 2 viewed")).to_be_visible()
    expect(viewed).to_be_focused()
    expect(diff).to_be_hidden()
    expect(page.locator("#unviewed")).to_be_hidden()
    viewed.click()
    expect(diff).to_be_visible()
    expect(page.locator("#unviewed")).to_contain_text("widgets/core.py")
    assert not ViewedFile.objects.exists()

    expect(page.locator("#writes")).to_contain_text("Sending to GitHub")
    Delivery.objects.update(state="refused", reason="The pull request is locked.")
    expect(page.locator("#writes")).to_contain_text("The pull request is locked.")
    expect(page.locator("#poll")).not_to_have_attribute("hx-trigger", "every 2s")
    assert page.evaluate("window.isFirstLoad")


def test_a_finding_is_added_in_place_by_keyboard_and_goes_with_the_review(page, site, project):
    project.open(1, CLEAN | {"vendor/lib.py": "one = 1\ntwo = 2\n"})
    page.goto(f"{site}/pull/1/files")
    page.locator("[data-file]", has_text="vendor/lib.py").click()  # it loads when opened
    form, title = page.locator("form.own-finding"), page.get_by_label("Title", exact=True)

    page.get_by_role("button", name="Add a finding in vendor/lib.py").focus()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(title).to_be_focused()
    title.fill("Misnamed")
    page.reload()
    page.evaluate("window.isFirstLoad = true")
    page.locator("[data-file]", has_text="vendor/lib.py").click()
    page.locator("tr", has_text="two = 2").get_by_role("button").dblclick()
    expect(title).to_have_value("Misnamed")
    form.get_by_label("What is wrong").fill(" ")
    title.press("Enter")
    expect(form.get_by_role("alert")).to_be_focused()
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    form.get_by_label("What is wrong").fill("It is a count.")
    form.get_by_role("button", name="Add the finding").dblclick()

    expect(page.locator("tr:has-text('two = 2') + tr summary")).to_be_focused()
    expect(page.locator("[data-file]", has_text="vendor/lib.py")).to_contain_text("P2")
    box = page.get_by_role("checkbox", name="Misnamed")
    expect(box).to_be_checked()
    box.press("Enter")
    assert page.evaluate("window.isFirstLoad")
    press(page, "Request changes")
    assert list(Review.objects.values_list("verdict", "inline_comments__line")) == [("request_changes", 2)]


def test_a_folded_power_comes_back_open_and_accessible_when_refused(page, site, project):
    project.open()
    page.set_viewport_size(PHONE)
    page.goto(f"{site}/pull/1/files")
    number = page.get_by_label("The pull request that stays")

    page.get_by_text("More actions").click()
    page.get_by_text("Close as a duplicate…").click()
    expect(number).to_be_focused()
    number.fill("the other")
    press(page, "Close as a duplicate")

    expect(page.get_by_role("alert")).to_be_focused()
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(number).to_have_value("the other")
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def test_a_refresh_is_offered_only_when_the_queue_has_filled(page, site, project):
    project.propose(1)
    project.propose(2, BROKEN_IMPORT)
    while not project.repository.pulls.exists():
        assert run_one_job()
    page.goto(f"{site}/pulls")
    page.get_by_label("Select #1").check()

    while not project.repository.pulls.filter(analysis="done").exists():
        assert run_one_job()
    expect(page.locator("#updates")).to_be_attached()
    assert not page.locator("#updates").is_visible()

    run_jobs()
    expect(page.locator("#updates")).to_be_visible()
    expect(page.get_by_label("Select #1")).to_be_checked()
