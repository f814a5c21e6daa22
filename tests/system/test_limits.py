"""Each limit, passed by far, in processes whose memory and processor time are capped."""

import gzip
import json
import resource
from functools import partial

import pytest

from reviewhub.limits import MEGABYTE
from tests.support.project import NAME

MEMORY, CPU_SECONDS = 700 * MEGABYTE, 30
ENDLESS = "/dev/zero"


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


@pytest.fixture
def capped(installation):
    installation.before_start = cap
    return installation


def test_an_endless_file_is_refused(capped, source):
    assert "MAX_PATCH_BYTES" in capped.refusal("review", "--patch", ENDLESS)
    assert "at most" in capped.refusal("roster", "import", ENDLESS, "--dry-run")
    with (large := capped.folder / "large.toml").open("wb") as file:
        file.truncate(4 * MEMORY)
    assert "more than" in capped.refusal(
        "review", "main..refs/pull/1/head", "-C", source.path, "--standards", large
    )


def test_a_huge_change_gets_a_partial_report_that_names_what_was_left_out(capped, git_repo):
    git_repo.commit({"README.md": "Widgets\n"})
    review = partial(capped.output, "review", "-C", git_repo.path, "--format", "json")
    changes = {
        "MAX_FILE_BYTES": {"huge.py": "a = 1\n" * (10 * MEGABYTE)},
        "MAX_CHANGE_FILES": {f"notes/{number}.txt": "A note.\n" for number in range(3_100)},
        "MAX_CHANGE_LINES": {f"data/{number}.txt": "1\n" * 150_000 for number in range(10)},
    }
    for named, files in changes.items():
        git_repo.commit(files)
        report = json.loads(review("HEAD~..HEAD"))
        assert report["assessment"]["ready"] != "yes"
        assert named in " ".join(report["validation"]["not_checked"])


def test_an_analysis_that_runs_out_of_time_says_so(capped, git_repo):
    git_repo.commit({"README.md": "Widgets\n"})
    code = "".join(f"def f{number}(a):\n    return [a + b for b in a if b]\n" for number in range(300))
    git_repo.commit({f"m{number}.py": f"N = {number}\n{code}" for number in range(300)})
    capped.env |= {"REVIEWHUB_MAX_ANALYSIS_SECONDS": "1"}

    report = json.loads(capped.output("review", "-C", git_repo.path, "--format", "json", "HEAD~..HEAD"))

    assert report["assessment"]["ready"] != "yes"
    assert "did not finish" in " ".join(report["validation"]["not_checked"])


def test_requests_past_a_limit_are_refused(capped, source, roster_file):
    capped.env |= {"REVIEWHUB_WEBHOOK_SECRET": "long-enough-to-be-safe"}
    server = capped.serve(source.path, "--name", NAME, "--roster", roster_file)
    api = capped.api(server.url, NAME, "reviewer")
    head, post = api.settled(1)["head"], api.session.post
    sarif, oversized = f"{api.base}/pulls/1/sarif?head={head}", b" " * (26 * MEGABYTE)
    bomb = gzip.compress(b" " * (20 * MEGABYTE), 1) * 100  # Three times the cap, once inflated.

    assert post(f"{server.url}/-/webhook", oversized).status_code == 413
    assert [post(sarif, body).status_code for body in (oversized, bomb)] == [413, 413]
    assert "1,000 characters" in api.get(f"/pulls?q={'a' * 1_001}")["detail"]
    assert "60,000" in post(f"{api.base}/pulls/1/comments", json={"body": "a" * 60_001}).text
    assert server.stop() == 0
