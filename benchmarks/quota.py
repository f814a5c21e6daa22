"""Counts what a first sync, and then a pass with no changes, cost of GitHub's quota."""

import argparse
import os
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

import django
from django.core.management import call_command

from benchmarks import stand_in


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--open", type=int, default=5_000, help="open pull requests")
    parser.add_argument("--issues", type=int, help="count this many open issues, and no pull requests")
    options = parser.parse_args()
    if options.issues:
        _count_issues(options.issues)
    else:
        _count_pulls(options.open)


def _count_pulls(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder, stand_in.serving(Path(folder, "github")) as site:
        hosted = stand_in.busy_repository(site, open_pulls=count, closed_pulls=count // 10)
        set_up(site, Path(folder, "data"))
        syncing = stand_in.support("github.syncing")
        repository = syncing.add(hosted)
        for title in ("First sync", "Pass with no changes"):
            site.requests.clear()
            start = time.monotonic()
            repository = syncing.read(repository)
            print(f"{title}: {site.points} points, {time.monotonic() - start:.0f} s")
            _print_requests(site)
            whole = repository.pulls.open().filter(has_all_reviews=True, sync_problem="").exclude(ci="")
            print(f"  {whole.count()} of {count} stored with reviews and checks. {repository.sync.error}")


def _count_issues(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder, stand_in.serving(Path(folder, "github")) as site:
        hosted = stand_in.repository_with_issues(site, open_issues=count, closed_issues=count // 2)
        set_up(site, Path(folder, "data"))
        reading = stand_in.support("github.issue_reading").IssueReading(site, hosted)
        for title in ("First reading", "Pass with no changes", "Pass with the daily sweep"):
            if "sweep" in title:
                reading.make_sweep_due()
            reading.poll()
            print(f"{title}: {site.points} points, {reading.progress.stored} of {count} open issues stored")
            _print_requests(site)


def set_up(site: Any, data_folder: Path) -> None:
    """ReviewHub in this process, with none of the caller's settings."""
    for name in list(os.environ):
        if name.startswith(("REVIEWHUB_", "GITHUB_", "DATABASE_URL", "REDIS_URL")):
            del os.environ[name]
    os.environ.update(
        DJANGO_SETTINGS_MODULE="reviewhub.settings",
        REVIEWHUB_DATA_DIR=str(data_folder),
        REVIEWHUB_GITHUB_URL=site.url,
        GITHUB_TOKEN=site.token,
    )
    django.setup()
    call_command("migrate", verbosity=0)


def _print_requests(site: Any) -> None:
    for name, requests in Counter(site.api_calls).items():
        points = sum(request.points for request in site.requests if request.name == name)
        print(f"  {name:<12}{requests:5} requests {points:5} points")


if __name__ == "__main__":
    main()
