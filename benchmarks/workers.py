"""Reads a source with one worker and then with four, each with its own data folder.

It empties the database in `DATABASE_URL`, so run it under `python -m tests.support.servers`.
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.db import connection
from django.test import Client

from benchmarks import installing
from benchmarks.installing import NAME, REVIEWHUB

COMPARED = ("head", "stage", "analysis", "findings", "report", "suggestions", "related")
_RUN = re.compile(r"Ran (\S+) (\d+) in \S+ s, with (\S+) s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a git URL or folder")
    source = parser.parse_args().source
    with tempfile.TemporaryDirectory() as folder:
        installing.use(Path(folder))
        call_command("migrate", verbosity=0)
        from reviewhub.pulls.models import Repository

        if connection.vendor != "postgresql" or Repository.objects.exists():
            raise SystemExit("It needs an empty PostgreSQL database, and Redis.")
        one, four = (_run(source, Path(folder, str(count)), count) for count in (1, 4))
    differences = [key for key in one if one[key] != four[key]]
    print(f"{len(differences)} of {len(one):,} results differ.")
    for key in differences[:5]:
        print(key, one[key], four[key], sep="\n  ")


def _run(source: str, folder: Path, count: int) -> dict[tuple[int, str], Any]:
    from reviewhub.jobs.models import Heartbeat

    call_command("flush", interactive=False)
    folder.mkdir()
    logs = [folder / f"{index}.log" for index in range(count)]
    with ExitStack() as stack:
        for log in logs:
            own = {"REVIEWHUB_DATA_DIR": str(log.with_suffix("")), "REVIEWHUB_WORKER_SLOTS": "1"}
            stack.enter_context(installing.running("worker", log=log, REVIEWHUB_LOG_JOBS="true", **own))
        while Heartbeat.objects.filter(duty="bulk").count() < count:
            time.sleep(0.5)
        began = time.monotonic()
        for arguments in (["add", source, "--name", NAME], ["sync", "--wait"]):
            subprocess.run([*REVIEWHUB, *arguments], check=True, capture_output=True)
        print(f"{count} at work: {time.monotonic() - began:.0f} s")
    _report([_RUN.findall(log.read_text()) for log in logs])
    return _results()


def _report(runs_by_worker: list[list[tuple[str, str, str]]]) -> None:
    runs = [run for each in runs_by_worker for run in each]
    analyses = Counter(subject for kind, subject, _ in runs if kind == "analyze")
    cpu = sum(float(seconds) for *_, seconds in runs)
    print(f"  {len(runs)} jobs, by worker {list(map(len, runs_by_worker))}")
    print(f"  {cpu:.1f} s of CPU with git's, {cpu / len(runs):.3f} s a job")
    for kind in sorted({kind for kind, *_ in runs}):
        times = [float(seconds) for name, _, seconds in runs if name == kind]
        print(f"    {kind}: {sum(times):.1f} s in {len(times)}")
    print(f"  {len(analyses)} pull requests analysed in {analyses.total()} runs")


def _results() -> dict[tuple[int, str], Any]:
    from reviewhub.pulls.models import PullRequest, Repository

    Repository.objects.update(is_public=True)
    client, numbers = (
        Client(headers={"host": "localhost"}),
        PullRequest.objects.values_list("number", flat=True),
    )
    pulls = {number: client.get(f"/api/v1/repos/{NAME}/pulls/{number}").json() for number in numbers}
    return {(number, name): pull[name] for number, pull in pulls.items() for name in COMPARED}


if __name__ == "__main__":
    main()
