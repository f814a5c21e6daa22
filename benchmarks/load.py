"""People browse `benchmarks.large_site` while all its open pull requests are analysed again."""

import argparse
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from random import Random
from statistics import median

import requests
from django.db import connection
from django.utils import timezone

from benchmarks import installing, pages

USERS, PAUSE_SECONDS = 20, 2
CLICK_SECONDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it is changed, so give a copy")
    parser.add_argument("--seconds", type=int, default=120)
    options = parser.parse_args()
    installing.use(options.folder)
    from reviewhub.pipeline.standards import adopt
    from reviewhub.pulls.models import Repository, Revision

    began, logs = timezone.now(), [options.folder / f"{name}.log" for name in ("web", "worker", "beat")]
    adopt(Repository.objects.get().pk)  # As after a change of standards.
    with ExitStack() as stack:
        if connection.vendor == "sqlite":
            site = stack.enter_context(installing.serving("serve", "--no-browser", log=logs[0]))
        else:
            site = stack.enter_context(installing.serving("web", log=logs[0]))
            for log in logs[1:]:
                stack.enter_context(installing.running(log.stem, log=log))
        analysed = Revision.objects.filter(analysed_at__gt=began)
        while not analysed.exists():
            time.sleep(1)
        _measure(site, options.seconds)
    print(f"{analysed.count():,} pull requests were analysed meanwhile.")
    text = "".join(log.read_text() for log in logs if log.exists())
    print(f"In the logs: {text.count('database is locked')} locked, {text.count(' ERROR ')} errors.")


def _measure(site: str, seconds: int) -> None:
    browsers = [installing.browser_of(handle, site) for handle in pages.visitors(USERS)]
    kinds, clicker = list(pages.everyday_pages().values()), _Clicker(site)
    for browser, address_of in product(browsers, kinds):  # Each web process compiles its templates.
        browser.get(site + address_of(Random(0)))
    until = time.monotonic() + seconds
    failures: Counter[str] = Counter()

    def browse(index: int) -> list[float]:
        """By the clock, so that a slow answer does not ease the load."""
        random, times = Random(index), []
        due = time.monotonic() + random.uniform(0, PAUSE_SECONDS)
        while due < until:
            time.sleep(max(due - time.monotonic(), 0))
            try:
                pages.milliseconds_for(browsers[index], site + random.choice(kinds)(random))
            except requests.RequestException as error:
                failures[str(error)] += 1
            times.append(1000 * (time.monotonic() - due))
            due += PAUSE_SECONDS
        return times

    with ThreadPoolExecutor(USERS + 1) as pool:
        clicks = pool.submit(clicker.click, until)
        times = [each for user in pool.map(browse, range(USERS)) for each in user]
    for name, each in {"pages": times, "comments": clicks.result()}.items():
        print(f"{len(each):,} {name}: median {median(each):.0f} ms, p95 {installing.p95(each):.0f} ms")
    print(f"Failed: {dict(failures) or 'none'}")


class _Clicker:
    """One more person writes, as only writers can meet a locked database. A refusal ends the run."""

    def __init__(self, site: str) -> None:
        from reviewers.identity import for_handle
        from reviewhub.accounts.models import ApiToken
        from reviewhub.pulls.models import PullRequest

        self._api, self._session = f"{site}/api/v1/repos/{installing.NAME}", requests.Session()
        self._session.trust_env = False
        self._session.headers["Authorization"] = f"Bearer {ApiToken.objects.issue(for_handle('reviewer-0'))}"
        self._pulls = list(PullRequest.objects.open().values_list("number", "head"))

    def click(self, until: float) -> list[float]:
        random, times = Random(0), []
        while (began := time.monotonic()) < until:
            number, head = random.choice(self._pulls)
            said = {"verdict": "comment", "head": head, "body": "One more thought."}
            self._session.post(f"{self._api}/pulls/{number}/reviews", json=said).raise_for_status()
            times.append(1000 * (time.monotonic() - began))
            time.sleep(CLICK_SECONDS)
        return times


if __name__ == "__main__":
    main()
