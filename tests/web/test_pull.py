from dataclasses import replace
from html.parser import HTMLParser

import pytest

from reviewhub.web import markdown
from reviewhub.web.highlighting import highlight
from tests.support.project import BROKEN_IMPORT, CLEAN, NAME

PULL = f"/{NAME}/pull/1"
HOSTILE = """<x-evil onclick='a'>"><x-evil>"""


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.names.add(tag)

    def handle_data(self, data):
        self.text += data


def test_a_finding_shows_code_from_outside_the_diff(project, client):
    project.open(1, BROKEN_IMPORT)

    text = Tags(client.get(PULL).text).text

    for expected in (
        "Ready to merge? No",
        "widgets/cli.py:1",
        "from widgets.core import spin",
        "outside the diff",
    ):
        assert expected in text
    assert "is gone but still imported" in client.get(f"{PULL}/files").text


def test_the_diff_has_each_finding_under_its_line(project, client):
    project.open(1, {"widgets/core.py": "def spin():\n    return speed\n\n\nLAST = 1\n"})

    text = Tags(client.get(f"{PULL}/files").text).text

    assert (
        text.index("return 1")
        < text.index("return speed")
        < text.index("is not defined")
        < text.index("LAST")
    )


def test_a_push_marks_what_is_new_and_what_is_gone(project, client):
    project.open(1, BROKEN_IMPORT)
    project.push(1, CLEAN | {"notes.py": "x = 1"})

    page = client.get(PULL).text

    assert "New since the last push" in page
    assert "Improvements made" in page


def test_a_file_past_the_limit_is_named_and_never_reads_as_a_pass(project, client, settings):
    settings.LIMITS = replace(settings.LIMITS, file_bytes=100)
    project.open(1, {"widgets/big.py": "x = 1\n" * 100})

    text = Tags(client.get(PULL).text).text

    assert "Ready to merge? Incomplete" in text
    assert "widgets/big.py" in text
    assert "Past a size limit" in client.get(f"{PULL}/files").text


def test_a_large_file_is_folded_and_opens_without_javascript(project, client):
    pull = project.open(1, {"table.txt": "".join(f"row {n} of a long table\n" for n in range(3_000))})

    assert "row 2999" not in client.get(f"{PULL}/files").text
    assert "row 2999" in client.get(f"{PULL}/files/{pull.revision.files.get().pk}").text


def test_a_failed_analysis_gives_its_reason_and_can_be_retried(project):
    project.propose(1)
    project.git.git("checkout", "--quiet", "--orphan", "unrelated")
    project.git.git("update-ref", "refs/pull/1/head", project.git.commit({"x.txt": "x\n"}))
    project.sync()
    browser = project.browser_of("reviewer")
    assert "shares no history" in browser.get(PULL).text

    assert "Not analysed yet" in browser.post(f"{PULL}/analyse", follow=True).text


def test_a_refused_review_keeps_what_was_typed(project):
    seen = project.open().head
    project.push(1, BROKEN_IMPORT)

    response = project.browser_of("reviewer").post(
        f"{PULL}/review", {"verdict": "approve", "head": seen, "body": "An hour of notes", "next": PULL}
    )

    assert response.status_code == 409
    assert ">An hour of notes</textarea>" in response.text
    assert "has changed since you looked" in response.text


@pytest.mark.parametrize(
    ("handle", "verdict", "is_done"),
    [
        ("reviewer", "ready", True),
        ("reviewer", "approve", True),
        ("committer", "ready", False),
        ("committer", "approve", True),
    ],
)
def test_no_button_is_urged_while_ones_own_approval_stands(project, handle, verdict, is_done):
    browser = project.browser_of(handle)

    page = browser.post(f"{PULL}/review", {"verdict": verdict, "head": project.open().head}, follow=True).text

    assert ("button primary" not in page) == is_done
    project.push(1, BROKEN_IMPORT)
    assert "button primary" in browser.get(PULL).text


def test_a_reviewer_is_told_that_approving_over_a_p0_hands_it_on(project):
    project.open(1, BROKEN_IMPORT)

    assert "Approving hands it to the committers too" in project.browser_of("reviewer").get(PULL).text


def test_a_poll_gets_a_page_only_when_something_has_changed(project, client):
    project.open()
    shown = {"X-Shown": client.get(PULL).context["page"].version}
    assert client.get(PULL, headers=shown).status_code == 204

    project.push(1, BROKEN_IMPORT)

    one_file = f"{PULL}/files/{project.pull().revision.files.get().pk}"
    for address in (PULL, one_file):
        assert 'id="poll"' in client.get(address, headers=shown | {"HX-Request": "true"}).text


def test_addresses_that_are_nearly_right_lead_to_the_page(project):
    project.open()
    browser = project.browser_of("reviewer")
    targets = {
        f"/{NAME}/": f"/{NAME}/pulls",
        f"/{NAME}/pulls/?q=a/": f"/{NAME}/pulls?q=a/",
        f"{PULL}/": PULL,
        f"{PULL}/review": PULL,
        f"{PULL}/files/": f"{PULL}/files",
        f"{PULL}/files/0a1b2c3..4d5e6f7": f"{PULL}/files",
        f"{PULL}/changes": f"{PULL}/files",
        f"{PULL}/commits": f"{PULL}/activity",
        f"{PULL}/commits/0a1b2c3": f"{PULL}/activity",
        f"{PULL}/checks/": f"{PULL}/activity",
    }

    assert {path: browser.get(path, follow=True).redirect_chain[-1][0] for path in targets} == targets
    assert browser.get(f"{PULL}/nothing/").status_code == 404
    form_only = browser.get(f"/{NAME}/sync")
    assert (form_only.status_code, form_only["Allow"]) == (405, "POST")
    assert "only receives a form" in form_only.text


def test_a_form_leads_back_only_to_our_own_pages(project):
    form = {"handle": "reviewer", "head": project.open().head}
    browser = project.browser_of("reviewer")

    for target in ("https://example.org/", "//example.org/", "/\\example.org"):
        assert browser.post(f"{PULL}/assign", form | {"next": target}).url == PULL


def test_everything_that_people_write_stays_text_on_every_page(project):
    files = {f"{HOSTILE}.py": f"# {HOSTILE}\nprint(missing)", f"docs/{HOSTILE}.md": f"{HOSTILE} /home/ada/x"}
    project.import_roster(f"- @reviewer: {HOSTILE}")
    pull = project.open(1, files, f"{HOSTILE}\n\n{HOSTILE}\n\n`{HOSTILE}`")
    pull.labels.add(project.repository.labels.create(name=HOSTILE))
    type(pull.author).objects.filter(pk=pull.author_id).update(handle="", name=HOSTILE)
    browser = project.browser_of("reviewer")
    form = {"head": pull.head, "body": HOSTILE, "reason": HOSTILE, "handle": HOSTILE}
    browser.post(f"{PULL}/review", form | {"verdict": "ready"})
    browser.post(f"{PULL}/dismiss", form | {"fingerprint": pull.revision.findings.last().fingerprint})

    paths = (
        f"/{NAME}/pulls",
        f"/{NAME}/pulls?q={HOSTILE}",
        f"/{NAME}/roster",
        PULL,
        f"{PULL}/files",
        f"{PULL}/activity",
    )
    for response in [*map(browser.get, paths), browser.post(f"{PULL}/assign", form)]:
        tags = Tags(response.text)
        assert "x-evil" not in tags.names
        assert HOSTILE in tags.text
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("<script>alert(1)</script>", "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>"),
        ("[x](javascript:alert(1))", "<p>[x](javascript:alert(1))</p>"),
        (
            "![a](https://example.org/a.png)",
            '<p><a href="https://example.org/a.png" rel="noopener noreferrer nofollow">a</a></p>',
        ),
        ("<!-- Describe it -->\n\n# Ready to merge?", "<p><strong>Ready to merge?</strong></p>"),
        ("`<!-- kept -->`", "<p><code>&lt;!-- kept --&gt;</code></p>"),
    ],
)
def test_markdown_runs_and_loads_nothing(source, html):
    assert markdown.render(source).strip() == html


@pytest.mark.parametrize("path", ["a.py", "a.md", "a.html", "a.yaml", "a.c", "Makefile", "no-such.kind"])
def test_highlighting_keeps_every_line_as_it_is(path):
    lines = ["", 'text = """<b>', "", '"""  # & more', "```python", "x = 1", "```", "\ttabbed", ""]

    assert [Tags(html).text for html in highlight(lines, path)] == lines


def test_characters_that_would_disguise_code_are_shown():
    assert Tags(highlight(["a\u202eb\rc"], "a.py")[0]).text == "aU+202EbU+000Dc"
