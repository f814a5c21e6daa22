"""The Files tab: marking files as viewed, and the changes since a review."""

from reviewhub.pulls import work
from reviewhub.pulls.models import Comparison, ViewedFile
from tests.support.jobs import run_jobs, run_one_job
from tests.support.pages import Page
from tests.support.project import CLEAN, NAME

FILES = f"/{NAME}/pull/1/files"
CHANGE = CLEAN | {"tests/test_core.py": "def test_spin():\n    assert 2\n", "README.md": "Faster.\n"}


def test_a_file_stays_viewed_until_it_is_edited(project):
    head = project.open(1, CHANGE).head
    browser = project.browser_of("reviewer")
    page = Page.at(browser, FILES)
    assert "0 of 3 viewed" in page.text
    assert "2 files of code or tests not viewed here" in page.text

    page = page.press("Viewed widgets/core.py").press("Viewed README.md").press("Viewed README.md")
    assert "1 of 3 viewed" in page.text
    assert "1 file of code or tests not viewed here tests/test_core.py" in page.text
    assert "return 2" not in page.text
    assert "0 of 3 viewed" in Page.at(project.browser_of("committer"), FILES).text
    assert "viewed" not in Page.at(project.browser_of(None), FILES).text.lower()
    unknown = browser.post(f"/{NAME}/pull/1/viewed", {"head": head, "path": "no.py"}, follow=True)
    assert "does not change no.py" in unknown.text
    assert ViewedFile.objects.count() == 1

    project.push(1, {"widgets/core.py": "def spin():\n    return 3\n"})
    page = Page.at(browser, FILES)
    assert "0 of 3 viewed" in page.text
    assert "now “Ready for a committer”" in page.press("Approve").text


def test_changes_since_my_review_are_only_the_authors_edits(project):
    reviewed = project.open(1, CHANGE).head
    browser, address = project.browser_of("reviewer"), f"{FILES}?since={reviewed}"
    assert "Changes since my review" not in Page.at(browser, FILES).press("Approve").links
    assert "nothing has been pushed since" in Page.at(browser, address).text

    project.git.commit({"elsewhere.txt": "From main\n"})
    project.propose(1, CHANGE, days_ago=0)
    work.request_sync(project.repository)
    while project.pull().head == reviewed:
        assert run_one_job()
    assert "Still being worked out" in Page.at(browser, address).text
    run_jobs()
    assert "Nothing but a rebase" in Page.at(browser, FILES).follow("Changes since my review").text

    table = "".join(f"row {n} of a long table\n" for n in range(3_000))
    project.push(1, {"README.md": "Much faster.\n", "table.txt": table})
    page = Page.at(project.browser_of(None), address)
    assert "Much faster." in page.text
    assert "From main" not in page.text
    assert "return 2" not in page.text
    assert "row 2999" in page.follow("Show this file’s diff").text
    refused = Page.at(browser, address).press("Request changes")
    assert (refused.status, "Much faster." in refused.text, "return 2" in refused.text) == (422, True, False)

    for unknown in (reviewed[:8], "%00", "<x-evil>"):
        assert "Only the whole commit id" in Page.at(browser, f"{FILES}?since={unknown}").text
    Comparison.objects.update(problem="The reviewed commit is gone.")
    assert "The reviewed commit is gone." in Page.at(browser, address).text
