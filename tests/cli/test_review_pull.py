import pytest

from reviewhub.cli import review
from reviewhub.cli.review import pull as pull_review
from reviewhub.cli.review.pull_address import PullAddress
from reviewhub.errors import BadInput
from reviewhub.limits import Limits
from tests.support.github import faults
from tests.support.reviewing import notes_in, paths_in, report_of, rules_in

LENIENT = '[rules]\n"code/undefined-name" = "off"\n'


@pytest.fixture
def site(anonymous_github, monkeypatch, tmp_path):
    monkeypatch.setenv("REVIEWHUB_GITHUB_URL", anonymous_github.url)
    monkeypatch.setenv("REVIEWHUB_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    monkeypatch.delenv("GITHUB_TOKEN_FILE", raising=False)
    monkeypatch.chdir(tmp_path)
    return anonymous_github


def url_of(site, number=1):
    return f"{site.url}/acme/widgets/pull/{number}"


@pytest.mark.parametrize("tail", ["", "/", "/files", "/files#diff-1", "#issuecomment-5", "?w=1", ".diff"])
@pytest.mark.parametrize("start", ["https://github.com", "http://www.GitHub.com", "github.com"])
def test_any_page_of_the_pull_request_will_do(monkeypatch, start, tail):
    monkeypatch.delenv("REVIEWHUB_GITHUB_URL", raising=False)

    address = PullAddress.parse(f"{start}/acme/widgets/pull/12{tail}")

    assert address == PullAddress("https://github.com", "acme", "widgets", 12)


def test_it_uses_the_real_base_branch_with_its_standards_and_the_description(site, capsys, tmp_path):
    repository = site.create_repository()
    repository.create_branch("release")
    repository.commit({"release.txt": "1\n"}, branch="release")
    repository.open_pull({"a.py": "a = missing\n"}, "Add a", base="release", body="Because.")
    repository.commit({".reviewhub.toml": LENIENT}, branch="release")

    report = report_of(capsys, f"{url_of(site)}/files")
    description = pull_review.subject(url_of(site), tmp_path, Limits()).change.description

    assert paths_in(report) == ["a.py"]
    assert "code/undefined-name" not in rules_in(report)
    assert (description.title, description.body) == ("Add a", "Because.")


def test_a_second_review_sees_new_commits_of_a_private_repository(site, capsys, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", site.token)
    pull = site.create_repository(private=True).open_pull({"a.py": "a = 1\n"})
    report_of(capsys, url_of(site))
    pull.push({"b.py": "b = 1\n"})

    assert paths_in(report_of(capsys, url_of(site))) == ["a.py", "b.py"]


@pytest.mark.parametrize("method", ["merge", "squash", "rebase"])
def test_a_merged_one_still_shows_its_change_and_is_not_judged_by_its_own_standards(site, capsys, method):
    repository = site.create_repository()
    pull = repository.open_pull({".reviewhub.toml": LENIENT})
    pull.push({"a.py": "a = missing\n"})
    repository.commit({"before.txt": "1\n"})
    pull.merge(method)
    repository.commit({"after.txt": "1\n"})

    report = report_of(capsys, url_of(site))

    assert paths_in(report) == [".reviewhub.toml", "a.py"]
    assert "code/undefined-name" in rules_in(report)


def test_a_base_branch_that_is_gone_is_named(site, capsys):
    repository = site.create_repository()
    repository.create_branch("stack")
    repository.open_pull(base="stack")
    repository.delete_branch("stack")

    assert "`stack` is gone" in notes_in(report_of(capsys, url_of(site)))


def test_another_host_is_never_contacted(site, other_site, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", site.token)
    other_site.create_repository().open_pull()

    with pytest.raises(BadInput, match="set REVIEWHUB_GITHUB_URL"):
        review.run([url_of(other_site)])

    assert other_site.requests == site.requests == []


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("acme/widgets/pull/7", "no pull request 7"),
        ("acme/gadgets/pull/1", "no repository acme/gadgets"),
        ("acme/widgets/issues/1", "no pull request's address"),
        ("acme/../pull/1", "no pull request's address"),
    ],
)
def test_a_wrong_address_gets_one_line(site, path, message):
    site.create_repository()

    with pytest.raises(BadInput, match=message):
        review.run([f"{site.url}/{path}"])


def test_offline_it_falls_back_on_the_ref_in_a_clone_of_that_project(site, git_repo, capsys):
    site.inject(faults.hang_up)
    git_repo.commit({"README.md": "Hello.\n"})
    git_repo.push_pull(1, {"a.py": "a = 1\n"})
    git_repo.git("remote", "add", "origin", f"{site.url}/fork/widgets.git")

    report = report_of(capsys, url_of(site), "-C", git_repo.path)

    assert paths_in(report) == ["a.py"]
    assert "GitHub could not be read" in notes_in(report)
    with pytest.raises(BadInput, match=r"cannot be reached.*refs/pull/2/head"):
        review.run([url_of(site, 2), "-C", str(git_repo.path)])
    git_repo.git("remote", "set-url", "origin", f"{site.url}/acme/gadgets.git")
    with pytest.raises(BadInput, match="cannot be reached"):
        review.run([url_of(site), "-C", str(git_repo.path)])
