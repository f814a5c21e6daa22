import re
from html import unescape
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.test import Client

from reviewhub.cli import review
from reviewhub.pulls.models import Analysis
from reviewhub.reports.package.names import TITLES
from tests.support.github.syncing import add
from tests.support.jobs import run_jobs
from tests.support.project import BROKEN_IMPORT, NAME
from tests.support.stored import StoredRepository, browser_of

PULL = f"/{NAME}/pull/1"
API = f"/api/v1/repos/{NAME}/pulls/1"
DOWNLOADS = (
    f"{PULL}/package.zip",
    f"{PULL}/package/REVIEW.md/download",
    f"{API}/package",
    f"{API}/package.zip",
    f"{API}/package/REVIEW.md",
)


def test_the_views_link_to_each_other_and_every_door_gives_the_same_files(project):
    pull = project.open(1, BROKEN_IMPORT, "Rename <x-evil> [it](//evil.test)")
    client = Client()
    pages = {path: client.get(path).text for path in [PULL, *(f"{PULL}/package/{name}" for name in TITLES)]}

    assert f'href="{PULL}/package"' in pages[PULL]
    assert "Where to start" in client.get(f"{PULL}/package").text
    assert '<span class="keyword">def</span>' in pages[f"{PULL}/package/test_starter.py"]
    assert 'class="to-do"' in pages[f"{PULL}/package/ACTION_ITEMS.md"]
    everything = "".join(pages.values())
    assert "<x-evil>" not in everything
    assert 'href="//evil' not in everything
    links = set(re.findall(r'href="([^"#]+)#((?:package|finding)-[^"]+)"', everything))
    assert {path for path, _ in links} >= {PULL, f"{PULL}/package/REVIEW.md"}
    for path, anchor in links:
        assert f'id="{anchor}"' in pages[unescape(path)]

    files = client.get(f"{API}/package").json()["files"]
    for path in (f"{PULL}/package.zip", f"{API}/package.zip"):
        with ZipFile(BytesIO(client.get(path).content)) as archive:
            unpacked = {name: archive.read(name).decode() for name in archive.namelist()}
        assert unpacked == {f"review-1-{pull.head[:8]}/{name}": files[name] for name in TITLES}
    for path in (f"{PULL}/package/SUMMARY.md/download", f"{API}/package/SUMMARY.md"):
        response = client.get(path)
        assert response.text == files["SUMMARY.md"]
        assert response["Content-Disposition"] == 'attachment; filename="SUMMARY.md"'


def test_the_app_and_the_command_write_the_same_text(db, client, github, monkeypatch, tmp_path):
    with github.earlier(days=1):
        remote = github.create_repository()
        issue = remote.open_issue(body="## Phase 1\n- [ ] Add `spin_widget`\n")
        code = {"app/spin.py": "def spin_widget(speed):\n    return missing * speed\n"}
        pull = remote.open_pull(code, "Spin", body=f"Part of #{issue.number}.")
    pull.review("reviewer", "COMMENTED", on="app/spin.py", saying="Why this?")
    add(remote)
    run_jobs()
    monkeypatch.setenv("REVIEWHUB_GITHUB_URL", github.url)
    monkeypatch.setenv("REVIEWHUB_DATA_DIR", str(tmp_path / "command"))
    monkeypatch.setenv("GITHUB_TOKEN", github.token)
    monkeypatch.chdir(tmp_path)

    review.run([f"{github.url}/{NAME}/pull/{pull.number}", "--package", "out"])

    files = client.get(f"/api/v1/repos/{NAME}/pulls/{pull.number}/package").json()["files"]
    for name in TITLES:
        assert (tmp_path / "out" / name).read_text(encoding="utf-8") == files[name]
    assert "**Unanswered:** reviewer" in files["ACTION_ITEMS.md"]
    assert "| Add `spin_widget` | Partly done (inferred) |" in files["REVIEW.md"]


@pytest.mark.parametrize(
    ("analysis", "words"),
    [(Analysis.PENDING, "No package yet"), (Analysis.FAILED, "No package: the analysis")],
)
def test_a_head_that_is_not_analysed_has_no_package(db, client, analysis, words):
    StoredRepository().open(1, analysis=analysis)

    assert words in client.get(f"{PULL}/package/SUMMARY.md").text
    assert {client.get(path).status_code for path in DOWNLOADS} == {404}
    assert "has no package, because" in client.get(f"{API}/package").json()["detail"]


def test_it_is_as_private_as_its_pull_request_and_has_no_other_file(db, client):
    StoredRepository(is_public=False).open(1)
    member, outsider = browser_of("reviewer"), browser_of("outsider")

    assert member.get(DOWNLOADS[0]).status_code == 200
    for path in (f"{PULL}/package", *DOWNLOADS):
        assert (client.get(path).status_code, outsider.get(path).status_code) == (404, 404)
    assert member.get(f"{PULL}/package/other.md").status_code == 404
