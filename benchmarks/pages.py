"""Times the pages of `benchmarks.large_site` over HTTP, one request at a time."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median
from urllib.parse import urlencode

import requests

from benchmarks import installing
from benchmarks.installing import NAME

VISITORS = 8
SEARCHES = (
    "scheduler",
    "nothing has these words",
    "author:author-7",
    "label:kernel severity:P0,P1",
    "stage:ready_for_committer -is:conflicting",
    "reviewer:@me",
    "turn:@me",
    "area:part-3 is:overdue",
    "is:merged author:author-7",
    "#77 is:closed",
)
SORTS = ("wait", "wait", "wait", "severity", "updated", "newest", "smallest")
TABS = ("backlog", "speed", "promises", "load", "rules")

Pages = dict[str, Callable[[Random], str]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--requests", type=int, default=100, help="for each everyday page; a fifth for the rest"
    )
    options = parser.parse_args()
    installing.use(options.folder)
    with installing.serving("web", log=options.folder / "web.log", REVIEWHUB_WEB_PROCESSES="1") as site:
        browsers = [installing.browser_of(handle, site) for handle in visitors(VISITORS)]
        print(f"{'Milliseconds':28} median   p95")
        for pages, count in (everyday_pages(), options.requests), (rare_pages(), options.requests // 5):
            for name, address_of in pages.items():
                random = Random(0)
                visits = [(random.choice(browsers), site + address_of(random)) for _ in range(count + 1)]
                _, *times = (milliseconds_for(*visit) for visit in visits)  # The first compiles templates.
                print(f"{name:28} {median(times):6.0f} {installing.p95(times):5.0f}", flush=True)


def visitors(count: int) -> list[str]:
    """Spread over the roster, so that some are committers."""
    from reviewers.models import Member

    handles = list(Member.objects.order_by("pk").values_list("person__handle", flat=True))
    return [handles[index * len(handles) // count] for index in range(count)]


def everyday_pages() -> Pages:
    numbers = _open_numbers()[:-1]
    return {
        "Queue": lambda random: f"/{NAME}/pulls?sort={random.choice(SORTS)}&page={random.randint(1, 3)}",
        "Inbox": lambda random: "/-/inbox",
        "Search": lambda random: f"/{NAME}/pulls?{urlencode({'q': random.choice(SEARCHES)})}",
        "Pull request": lambda random: f"/{NAME}/pull/{random.choice(numbers)}",
    }


def rare_pages() -> Pages:
    huge = f"/{NAME}/pull/{_open_numbers()[-1]}"
    addresses = {
        **{f"Insights: {tab}": f"/{NAME}/insights/{tab}" for tab in TABS},
        **{f"Insights: a year of {tab}": f"/{NAME}/insights/{tab}?days=364" for tab in TABS[:2]},
        "Words in all closed ones": f"/{NAME}/pulls?q=is:closed+scheduler",
        "20,000 lines: findings": huge,
        "20,000 lines: files": f"{huge}/files",
    }
    return {name: address.format for name, address in addresses.items()}


def milliseconds_for(browser: requests.Session, address: str) -> float:
    began = time.perf_counter()
    browser.get(address).raise_for_status()
    return 1000 * (time.perf_counter() - began)


def _open_numbers() -> list[int]:
    from reviewhub.pulls.models import PullRequest

    return list(PullRequest.objects.open().order_by("number").values_list("number", flat=True))


if __name__ == "__main__":
    main()
