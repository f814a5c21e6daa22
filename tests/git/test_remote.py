import pytest

from reviewhub.git.remote import Remote, RemoteError, is_unsafe_http
from tests.support.github import faults


def test_refs_are_sorted_into_branches_and_pull_requests(git_repo):
    main = git_repo.commit({"README.md": "Hello\n"})
    head = git_repo.push_pull(7, {"a.txt": "A\n"})
    for ref in ("refs/pull/7/merge", "refs/pull/007/head", "refs/pull/99999999999/head", "refs/tags/v1"):
        git_repo.git("update-ref", ref, main)

    refs = Remote(str(git_repo.path)).list_refs()

    assert (refs.branches, refs.pull_heads, refs.pull_merges) == ({"main": main}, {7: head}, {7: main})


def test_what_a_work_tree_has_checked_out_is_not_its_default_branch(git_repo):
    git_repo.commit({"README.md": "Hello\n"})
    git_repo.git("checkout", "--quiet", "-b", "feature")

    assert Remote(str(git_repo.path)).list_refs().default_branch == "main"


def test_a_servers_head_is_its_default_branch(other_site):
    hosted = other_site.create_repository()
    hosted.create_branch("develop")
    hosted.storage.git("symbolic-ref", "HEAD", "refs/heads/develop")

    assert Remote(hosted.clone_url).list_refs().default_branch == "develop"


def test_a_token_opens_a_private_repository(other_site):
    hosted = other_site.create_repository(private=True)

    assert Remote(hosted.clone_url, other_site.token).list_refs().branches == hosted.branches


def test_a_refused_token_is_explained_and_not_shown(other_site):
    remote = Remote(other_site.create_repository(private=True).clone_url, "wrong-secret")

    with pytest.raises(RemoteError, match="Give it read access to the repository's contents") as failure:
        remote.list_refs()

    assert "wrong-secret" not in f"{failure.value} {failure.value.__cause__} {remote}"


def test_a_token_does_not_follow_a_redirect(anonymous_github, other_site):
    target = f"{other_site.create_repository().clone_url}/info/refs?service=git-upload-pack"
    anonymous_github.inject(faults.refusal(301, "Moved", {"Location": target}), on="git")

    with pytest.raises(RemoteError, match="has moved"):
        Remote(anonymous_github.create_repository().clone_url, anonymous_github.token).list_refs()

    assert not other_site.requests


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (faults.refusal(404), "is not a git repository"),
        (faults.html, "is not a git repository"),
        (faults.forbidden, "was not let into"),
        (faults.refusal(429), "Try again later"),
        (faults.bad_gateway, "Try again later"),
        (faults.hang_up, "Check the network"),
    ],
)
def test_a_servers_failure_is_explained(other_site, fault, advice):
    other_site.inject(fault, on="git")

    with pytest.raises(RemoteError, match=advice):
        Remote(f"{other_site.url}/acme/widgets.git").list_refs()


def test_a_server_that_is_down_is_explained(other_site):
    other_site.stop()

    with pytest.raises(RemoteError, match="Check the network"):
        Remote(f"{other_site.url}/acme/widgets.git").list_refs()


def test_a_word_in_the_address_does_not_pass_for_the_reason(tmp_path):
    with pytest.raises(RemoteError, match="is not a git repository"):
        Remote(str(tmp_path / "unreachable")).list_refs()


@pytest.mark.parametrize(
    ("url", "is_unsafe"),
    [
        ("https://git.example", False),
        ("http://localhost:3000", False),
        ("http://[::1]", False),
        ("http://git.example", True),
        ("http://127.0.0.1.example", True),
        ("http://192.0.2.1", True),
    ],
)
def test_plain_http_is_safe_only_on_loopback(url, is_unsafe):
    assert is_unsafe_http(url) == is_unsafe
