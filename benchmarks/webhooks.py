"""Times a webhook to the change in the queue, in a real `reviewhub serve` with a backlog of analyses."""

import argparse
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks import stand_in

PATIENCE_SECONDS = 600
installations, webhooks = stand_in.support("installation"), stand_in.support("github.webhooks")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--open", type=int, default=500, help="open pull requests")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, stand_in.serving(Path(folder, "github")) as site:
        hosted = stand_in.busy_repository(site, open_pulls=arguments.open)
        probes = hosted.open_pulls(arguments.rounds)  # the newest, so they are analysed first
        roster = Path(folder, "roster.md")
        roster.write_text("Reviewers\n- @reviewer: Widgets\n")
        with closing(installations.Installation(Path(folder))) as installation:
            installation.env |= {
                "REVIEWHUB_GITHUB_URL": site.url,
                "GITHUB_TOKEN": site.token,
                "REVIEWHUB_WEBHOOK_SECRET": webhooks.SECRET,
                "REVIEWHUB_SYNC_SECONDS": "3600",  # so that no later pass brings the news
            }
            server = installation.serve(stand_in.NAME, "--roster", roster)
            _measure(Timer(installation, server.url), probes)


class Timer:
    def __init__(self, installation: Any, url: str) -> None:
        self.api = installation.api(url, stand_in.NAME, "reviewer")
        self._url = f"{url}/-/webhook"
        self._database = installation.folder / "data/reviewhub.sqlite3"

    def until_listed(self, pull: Any, event: str, payload: object, shows: Callable[[Any], bool]) -> float:
        """From sending the webhook until the queue's row for the pull request shows the news."""
        body, headers = webhooks.signed(event, payload)
        start = time.monotonic()
        installations.http().post(self._url, body, headers=headers, timeout=10).raise_for_status()
        _wait(lambda: any(map(shows, self.api.get(f"/pulls?q=%23{pull.number}")["items"])))
        return time.monotonic() - start

    def waiting(self, kind: str) -> int:
        with closing(sqlite3.connect(self._database)) as database:
            return int(database.execute("SELECT count(*) FROM jobs_job WHERE kind = ?", [kind]).fetchone()[0])


def _measure(timer: Timer, probes: list[Any]) -> None:
    _wait(lambda: not timer.waiting("sync"))
    _wait(lambda: all(timer.api.get(f"/pulls/{pull.number}").get("analysis") == "done" for pull in probes))
    rounds, backlogs = [], []
    for pull in probes:
        rounds.append(_round(timer, pull))
        backlogs.append(timer.waiting("analyze"))
    for name in rounds[0]:
        times = [each[name] for each in rounds]
        print(f"{name:<22} median {statistics.median(times):4.1f} s, slowest {max(times):4.1f} s")
    print(f"Analyses waiting: {min(backlogs)} to {max(backlogs)}")


def _round(timer: Timer, pull: Any) -> dict[str, float]:
    pull.review("reviewer")
    review = timer.until_listed(
        pull,
        "pull_request_review",
        webhooks.about_pull(pull),
        lambda row: row["stage"] == "ready_for_committer",
    )
    check = _fail_check(timer, pull, "job 0")
    next_check = _fail_check(timer, pull, "job 1")
    pull.push({"more.txt": "More.\n"})
    push = timer.until_listed(
        pull, "pull_request", webhooks.about_pull(pull), lambda row: row["stage"] == "re_review"
    )
    return {
        "An approval": review,
        "A failed check": check,
        "Another right after it": next_check,
        "A push, compared": push,
    }


def _fail_check(timer: Timer, pull: Any, name: str) -> float:
    pull.checks.run(name, "FAILURE")
    payload = webhooks.about_check(pull.repository, pull.head)
    return timer.until_listed(pull, "check_run", payload, lambda row: name in str(row["turn"]))


def _wait(is_done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_done():
        if time.monotonic() > deadline:
            sys.exit(f"Nothing happened for {PATIENCE_SECONDS} seconds.")
        time.sleep(0.1)


if __name__ == "__main__":
    main()
