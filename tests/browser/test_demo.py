import re
from urllib.parse import urljoin

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def site(installation):
    return f"{installation.serve('--demo').url}/sample/lantern"


def open_as(page, part, url):
    page.goto(url)
    with page.expect_navigation():
        page.get_by_role("button", name=part, exact=True).click()


def row(page, number):
    return page.locator("[data-row]").filter(has_text=f"#{number} by")


def test_browsing_keeps_stage_search_and_sort_in_the_address(page, site):
    open_as(page, "Reviewer", f"{site}/pulls")
    expect(page.get_by_text("Sample data.")).to_be_visible()

    page.get_by_role("link", name="Waiting on author").click()
    expect(page.locator("[data-row]")).to_have_count(4)
    page.get_by_role("searchbox").fill("stage:waiting_on_author severity:P0")
    page.get_by_label("Sort by").select_option("Newest")

    expect(page).to_have_url(re.compile(r"q=stage%3Awaiting_on_author\+severity%3AP0&sort=newest"))
    expect(page.locator("[data-row]")).to_have_count(1)
    row(page, 212).get_by_role("link").first.click()
    expect(page.get_by_role("heading", name="Ready to merge? No")).to_be_visible()
    page.get_by_role("link", name="Files").click()
    expect(page.locator(".diff .inline-finding").first).to_contain_text("P0")


def test_a_reviewer_is_assigned_marks_it_ready_and_a_committer_approves(page, site):
    open_as(page, "Reviewer", f"{site}/pull/214")

    page.get_by_role("button", name="Assign maya").click()
    expect(page.locator("#stage")).to_have_text("In review")

    page.get_by_role("button", name="Mark ready for committer").click()
    expect(page.get_by_role("alert")).to_contain_text("Say in the note why")
    page.get_by_label("Your note").fill("The name is bound in the next change.")
    page.get_by_role("button", name="Mark ready for committer").click()
    expect(page.locator("#stage")).to_have_text("Ready for a committer")

    open_as(page, "Committer", f"{site}/pulls?q=stage:ready_for_committer")
    row(page, 214).get_by_role("link").first.click()
    expect(page.locator("#verdict")).to_contain_text("The name is bound in the next change.")
    page.get_by_role("button", name="Give final approval").click()
    expect(page.locator("#stage")).to_have_text("Approved")


def test_an_author_can_reply_but_not_approve(page, site):
    open_as(page, "Author", f"{site}/pull/222")

    expect(page.get_by_role("button", name="Mark ready for committer")).to_be_disabled()
    expect(page.locator("#review-hint")).to_have_text("You cannot review your own pull request.")
    page.get_by_label("Your reply").fill("Happy to rename it.")
    page.get_by_role("button", name="Reply").click()
    page.get_by_role("link", name="Activity").click()
    expect(page.get_by_text("Happy to rename it.")).to_be_visible()


def test_several_are_assigned_at_once(page, site):
    open_as(page, "Reviewer", f"{site}/pulls?q=stage:needs_reviewer")

    page.get_by_label("Select #233").check()
    page.get_by_label("Select #234").check()
    expect(page.get_by_text("2 selected")).to_be_visible()
    page.get_by_label("Reviewer", exact=True).select_option("wen")
    page.get_by_role("button", name="Assign", exact=True).click()

    expect(page.get_by_role("status")).to_contain_text("Assigned wen to #233, #234.")
    expect(row(page, 233)).to_have_count(0)


def test_a_second_committer_completes_a_nomination_from_the_inbox(page, site):
    open_as(page, "Committer", urljoin(site, "/-/inbox"))
    page.get_by_role("link", name="Inbox").click()

    page.get_by_role("link", name="1 nomination in sample/lantern").click()
    page.locator("a[href*='/nominations/']").first.click()
    page.get_by_role("button", name="Support").click()
    expect(page.locator("main")).to_contain_text("Tern Computing")
    page.get_by_role("button", name="Confirm").click()

    page.goto(f"{site}/roster")
    expect(page.locator(".member").filter(has_text="sana")).to_be_visible()


def test_a_dismissal_can_be_undone(page, site):
    open_as(page, "Reviewer", f"{site}/pull/231")

    page.get_by_text("Dismiss…").click()
    page.get_by_label("Why it needs no change").fill("The route is being removed.")
    page.get_by_role("button", name="Dismiss finding").click()
    expect(page.get_by_role("heading", name="Ready to merge? Yes")).to_be_visible()

    page.locator("#dismissed summary").click()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", name="Ready to merge? No")).to_be_visible()


def test_a_snooze_from_the_inbox_can_be_undone(page, site):
    open_as(page, "Reviewer", urljoin(site, "/-/inbox"))
    page.get_by_role("link", name="Inbox").click()

    row(page, 225).get_by_text("Snooze").click()
    row(page, 225).get_by_role("button", name="For a week").click()
    expect(page.get_by_role("status")).to_contain_text("Snoozed #225")
    expect(row(page, 225)).to_be_hidden()

    page.get_by_role("button", name="Undo").click()
    expect(row(page, 225)).to_be_visible()


def test_the_keyboard_moves_real_focus_and_can_be_turned_off(page, site):
    open_as(page, "Reviewer", f"{site}/pulls?q=author:jonas+severity:P0,P2&sort=newest")

    for key in "jjjk":
        page.keyboard.press(key)
    expect(row(page, 219).get_by_role("link").first).to_be_focused()
    page.keyboard.press("x")
    expect(page.get_by_label("Select #219")).to_be_checked()
    with page.expect_navigation():
        page.keyboard.press("o")
    page.keyboard.press("n")
    expect(page.locator("[data-finding]").first).to_be_focused()
    with page.expect_navigation():
        page.keyboard.type("gi")
    page.keyboard.press("j")
    expect(page.locator(".item a").first).to_be_focused()
    with page.expect_navigation():
        page.keyboard.press("u")
    page.keyboard.type("/jk")
    expect(page.get_by_role("searchbox")).to_have_value("jk")

    page.get_by_role("searchbox").blur()
    page.keyboard.press("?")
    page.get_by_label("Use these keys").uncheck()
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).not_to_be_focused()


def test_the_way_up_keeps_the_search_and_the_sort(page, site):
    queue = f"{site}/pulls?q=author:jonas&sort=newest"
    page.goto(queue)

    for go_up in (lambda: page.keyboard.press("u"), page.get_by_role("link", name="Queue").click):
        with page.expect_navigation():
            row(page, 219).get_by_role("link").first.click()
        with page.expect_navigation():
            go_up()
        assert page.url == queue


def test_escape_leaves_the_search_and_arrows_browse_the_sorts(page, site):
    page.goto(f"{site}/pulls?q=author:jonas")

    for key in ("/", "Escape", "j"):
        page.keyboard.press(key)
    expect(page.locator("[data-row] a").first).to_be_focused()

    page.get_by_label("Sort by").focus()
    for key in ("ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Apply")).to_be_visible()
    expect(page.get_by_label("Sort by")).to_be_focused()
    third = page.locator("[name=sort] option").nth(2).get_attribute("value")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{site}/pulls?q=author%3Ajonas&sort={third}")


def test_a_chosen_theme_overrides_the_system(page, site):
    page.goto(f"{site}/pulls")
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")

    page.get_by_label("Account and settings").click()
    page.get_by_role("button", name="Dark").click()

    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator("body")).not_to_have_css("background-color", light)


def test_assigning_works_without_javascript(browser, site):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        open_as(page, "Reviewer", f"{site}/pulls")

        page.get_by_label("Select #232").check()
        page.get_by_role("button", name="Assign", exact=True).click()

        expect(page.get_by_role("status")).to_contain_text("Assigned kenji to #232.")


# Between them, these show each page wide, narrow, light and dark.
@pytest.mark.parametrize(("scheme", "width"), [("dark", 1366), ("light", 320)])
def test_pages_are_accessible_and_fit_the_screen(browser, site, scheme, width):
    paths = ("pulls", "pull/221", "pull/227/files", "pull/216/activity", "roster", "roster/import")
    paths += ("/-/inbox", "/-/authors/felix", "settings", "settings/log", "roster/sigs/add")
    paths += ("roster/coverage", "roster/track-record", "roster/candidates", "/-/find", "/-/profile")
    paths += ("pull/214/package/REVIEW.md", "pull/214/roadmap", "pull/216", "settings/model")
    paths += (
        "pulls/related",
        "issues",
        "issues/244",
        "insights",
        "insights/rules",
        "settings/slack",
        "/-/status",
    )
    screen = {"color_scheme": scheme, "viewport": {"width": width, "height": 900}}
    with browser.new_context(bypass_csp=True, **screen) as context:
        page = context.new_page()
        open_as(page, "Committer", f"{site}/pulls")
        for path in paths:
            page.goto(urljoin(f"{site}/", path))
            results = Axe().run(page)
            assert results.violations_count == 0, f"{path}: {results.generate_report()}"
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path
