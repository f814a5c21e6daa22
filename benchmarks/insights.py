"""Times each tab of the lead's view on made-up rows. With `DATABASE_URL`, in a test database there."""

import os
import tempfile
import time
from statistics import median

import django
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext, setup_databases, teardown_databases

OPEN, CLOSED, FINDINGS = 5_000, 50_000, 250_000
RUNS = 5


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {
            "DJANGO_SETTINGS_MODULE": "reviewhub.settings",
            "REVIEWHUB_DATA_DIR": folder,
            "REVIEWHUB_SECRET_KEY": "only-for-benchmarks",
        }
        django.setup()
        if connection.vendor == "sqlite":
            connection.settings_dict["TEST"]["NAME"] = f"{folder}/test.sqlite3"
        databases = setup_databases(verbosity=0, interactive=False, serialized_aliases=())
        try:
            measure()
        finally:
            teardown_databases(databases, verbosity=0)


def measure() -> None:
    from benchmarks.made_up_findings import add_findings
    from benchmarks.made_up_year import fill
    from reviewhub.insights.scope import PERIODS, USUAL_DAYS
    from reviewhub.insights.tabs import TABS

    repository = fill("made/up", OPEN, CLOSED)
    add_findings(repository, FINDINGS)
    if connection.vendor == "postgresql":  # as autovacuum would have by now
        connection.cursor().execute("VACUUM ANALYZE")
    client = Client(headers={"host": "localhost"})
    for tab in TABS.values():
        for days in (USUAL_DAYS, max(PERIODS)) if tab.has_period else (USUAL_DAYS,):
            runs = [_time(client, f"/{repository}/insights/{tab.slug}?days={days}") for _ in range(RUNS)]
            wall, cpu, queries = map(median, zip(*runs, strict=True))
            print(f"{tab.title:9} {days:3} days {wall:5.0f} ms, {cpu:4.0f} ms of our CPU, {queries} queries")


def _time(client: Client, address: str) -> tuple[float, float, int]:
    with CaptureQueriesContext(connection) as queries:
        wall, cpu = time.perf_counter(), time.process_time()
        if (status := client.get(address).status_code) != 200:
            raise SystemExit(f"{address} answered {status}")
        return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu), len(queries)


if __name__ == "__main__":
    main()
