from playwright.sync_api import expect

from tests.support.project import BROKEN_IMPORT, FILES
from tests.support.repos import noreply


def test_from_an_empty_installation_to_a_pull_request_that_is_ready(page, installation, git_repo, tmp_path):
    git_repo.commit({"README.md": "Widgets\n"})
    git_repo.commit(FILES, author="Ada Lovelace <ada@example.org>")
    hostile = "<img src=x onerror=alert(1)> Rename spin"
    long_file = {"data/table.txt": "".join(f"row {n} of a long table\n" for n in range(3_000))}
    git_repo.push_pull(1, BROKEN_IMPORT | long_file, hostile, author=noreply("author"))

    page.goto(installation.serve().link)
    page.get_by_label("Your GitHub handle").fill("lead")
    page.get_by_role("button", name="Continue").click()

    page.get_by_label("Repository", exact=True).fill(str(tmp_path))
    page.get_by_role("button", name="Add repository").click()
    expect(page.get_by_text("is not a git repository")).to_be_visible()
    expect(page.get_by_label("Repository", exact=True)).to_have_value(str(tmp_path))
    page.get_by_label("Repository", exact=True).fill(str(git_repo.path))
    page.get_by_role("button", name="Add repository").click()
    page.mouse.move(0, 0)

    # Nothing reloads the page: the queue fills by itself.
    expect(page.locator("[data-row]")).to_contain_text("Ada Lovelace")
    expect(page.locator("[data-row] .severity")).to_contain_text(["P0"])
    expect(page.get_by_role("link", name="All open")).to_contain_text("1")
    expect(page.get_by_role("progressbar")).to_have_count(0)

    page.get_by_role("link", name=hostile).click()
    page.get_by_role("button", name="Add and assign Ada Lovelace").click()
    expect(page.locator("#stage")).to_have_text("In review")

    page.get_by_role("link", name="Files").click()
    page.get_by_text("data/table.txt").click()
    expect(page.get_by_text("row 2999 of a long table")).to_be_attached()

    page.get_by_label("Your note").fill("The command line is going away.")
    page.get_by_role("button", name="Mark ready for committer").click()
    expect(page.locator("#stage")).to_have_text("Ready for a committer")
