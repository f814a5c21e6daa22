import pytest

from reviewhub.analysis.change import Change, Description
from reviewhub.analysis.outline.values import Outline
from reviewhub.analysis.roadmap.aligning import ELSEWHERE, GONE, REFUSED
from reviewhub.analysis.secrets import MASK
from reviewhub.cli import review
from reviewhub.cli.review.roadmap import alignment_of, read_issue
from reviewhub.cli.review.subject import OnGitHub, Subject
from reviewhub.errors import BadInput
from reviewhub.limits import Limits
from tests.support.credentials import GITHUB_TOKEN
from tests.support.github import faults

NO_CHANGE = Subject(Change(None, "", "", ()), None)


def test_a_pull_requests_package_has_its_issues(anonymous_github, monkeypatch, tmp_path):
    monkeypatch.setenv("REVIEWHUB_GITHUB_URL", anonymous_github.url)
    monkeypatch.setenv("REVIEWHUB_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("GITHUB_TOKEN", "")
    hosted = anonymous_github.create_repository()
    hosted.open_issue("The plan", "## Phase 1\n- [x] Start\n- [ ] Add `PagedCache`")
    hosted.open_pull({"shop/cache.py": "class PagedCache:\n    size = 1\n"}, body="Part of #1")

    review.run([f"{anonymous_github.url}/acme/widgets/pull/2", "--package", str(tmp_path / "out")])

    text = (tmp_path / "out/REVIEW.md").read_text()
    assert "1 of 2 done; 1 partly done" in text
    assert "No test was found for `PagedCache`" in text


def test_github_gives_links_too_and_a_failure_costs_one_note(github, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", github.token)
    hosted = github.create_repository()
    linked, other, pull = hosted.open_issue("Linked"), hosted.open_pull(), hosted.open_pull()
    linked.pulls = [pull]
    change = Change(None, "", "", (), Description("Title (#3)", f"#{other.number}, #99 and a/b#1"))
    subject = Subject(change, None, pull=OnGitHub(github.url, hosted.full_name, hosted.id, pull.number, ""))

    def read():
        return alignment_of(subject, Outline(), [], ())

    shown = {each.reference: each.problem or each.title for each in read().roadmaps}
    assert (shown, read().notes) == ({"#1": "Linked", "#99": GONE, "a/b#1": ELSEWHERE}, ())

    for fault, reason in [(faults.forbidden, REFUSED), (faults.graphql_primary_limit(), "rate limit")]:
        github.inject(fault, times=1)
        [note] = read().notes
        assert reason in note


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_it_was_saved(tmp_path, encoding):
    path = tmp_path / "plan.md"
    path.write_bytes(f"# Étape\r\n- [x] Use {GITHUB_TOKEN}\r\n".encode(encoding))

    [roadmap] = alignment_of(NO_CHANGE, Outline(), [read_issue(path, Limits())], ()).roadmaps

    assert (roadmap.reference, roadmap.phases[0].title) == ("plan.md", "Étape")
    assert [item.text for item in roadmap.items] == [f"Use {MASK}"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "cannot be read"),
        (b"x" * 11, "is over 10 bytes"),
        (b"\xe9", "not text"),
        (b"PK\0", "not text"),
        (b"\n", "is empty"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, content, reason):
    if content:
        (tmp_path / "plan.md").write_bytes(content)
    with pytest.raises(BadInput, match=reason):
        read_issue(tmp_path / "plan.md", Limits(file_bytes=10))
