import re
import subprocess

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from reviewhub.analysis.rules import RULES
from reviewhub.analysis.standards import Choice
from reviewhub.pulls.standards import choice_of
from tests.support.github.syncing import follow
from tests.support.project import BROKEN_IMPORT

PAGE, FORM = "/acme/widgets/rules", "/acme/widgets/rules/choose"
OURS = """
[rules]
"tests/missing" = "P3"
"style/final-newline" = "off"
[rules."team/no-foo"]
title = "No <script>foo</script>"
why = "<img src=x onerror=alert(1)>"
how = "[Mend](javascript:alert(1))"
text = '<foo>'
paths = "<src>/"
[checklists."<sql>"]
questions = "Can it be undone?"
"""


def test_the_page_shows_the_standards_in_force_as_text_without_git(project, monkeypatch):
    project.git.commit({".reviewhub.toml": OURS})
    project.sync()
    monkeypatch.setattr(subprocess, "run", None)

    page = project.browser_of(None).get(PAGE).text

    used, _, unused = page.partition("Not used here")
    assert "reviewed by <code>.reviewhub.toml</code> on <code>main</code>" in page
    assert all(each in used for each in ("usually P1", "&lt;foo&gt;", "&lt;src&gt;/", "Can it be undone?"))
    assert 'id="style/final-newline"' in unused
    assert 'href="/acme/widgets/roster"' in page
    assert not re.search(r"<script>foo|<img src=x|<foo>|<src>|<sql>|href=.javascript", page)


def test_a_finding_links_to_the_help_of_its_rule(project):
    browser = project.browser_of(None)
    page = browser.get(project.open(1, BROKEN_IMPORT).get_absolute_url()).text

    assert f'href="{PAGE}#code/broken-import"' in page
    assert 'id="code/broken-import"' in browser.get(PAGE).text


def test_a_backports_finding_links_to_the_rules_of_its_branch(client, db, anonymous_github):
    hosted = anonymous_github.create_repository()
    hosted.create_branch("release/1")
    hosted.commit({".reviewhub.toml": OURS.replace('paths = "<src>/"', "")}, branch="release/1")
    hosted.open_pull({"a.txt": "<foo>\n"}, base="release/1")
    repository = follow(hosted)

    page = client.get(repository.pulls.get().get_absolute_url()).text

    (link,) = re.findall(r'class="rule-link" href="([^"]+)#team/no-foo"', page)
    assert 'id="team/no-foo"' in client.get(link).text
    assert "release%2F1" in (usual := client.get(f"/{repository}/rules", {"branch": "\0"}).text)
    assert 'id="team/no-foo"' not in usual


def test_every_built_in_rule_is_listed_without_a_repository(client, db):
    page = client.get("/-/rules").text

    assert [rule for rule in RULES if f'id="{rule}"' not in page] == []


def test_an_admin_chooses_a_file_a_pack_or_the_repositorys_own(project):
    browser = project.browser_of("admin")
    upload = SimpleUploadedFile("ours.toml", OURS.encode("utf-16"))
    steps = [
        ({"source": "file", "text": "ignored", "file": upload}, Choice("ours.toml", OURS)),
        ({"source": "file", "text": "# One\r\n# Two"}, Choice("ours.toml", "# One\n# Two")),
        ({"source": "default", "text": "ignored"}, Choice("default")),
        ({"source": "auto"}, None),
    ]

    for form, expected in steps:
        assert browser.post(FORM, form).url == PAGE
        assert choice_of(project.repository) == expected


@pytest.mark.parametrize("field", ["text", "file"])
def test_a_mistake_is_shown_and_the_text_is_kept(project, field):
    text = "# </textarea>\nextend = 'default'"
    value = text if field == "text" else SimpleUploadedFile("ours.toml", text.encode())

    response = project.browser_of("admin").post(FORM, {"source": "file", field: value})

    assert response.status_code == 422
    assert "Did you mean <code>extends</code>?" in response.text
    assert "# &lt;/textarea&gt;\nextend = " in response.text
    assert choice_of(project.repository) is None


def test_a_form_that_names_no_standards_changes_nothing(project):
    browser = project.browser_of("admin")
    forms = [
        {"source": "file", "text": " "},
        {"source": "file", "text": "# \0"},
        {"source": "file", "file": SimpleUploadedFile("a.png", b"\x89PNG\0")},
        {"source": "../packs"},
    ]

    assert [browser.post(FORM, form).status_code for form in forms] == [422] * len(forms)
    assert project.browser_of("committer").post(FORM, {"source": "default"}).status_code == 403
    assert choice_of(project.repository) is None
