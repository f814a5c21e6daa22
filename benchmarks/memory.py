"""Runs analyses of `benchmarks.large_site` in one process, as a worker does, and prints its memory."""

import argparse
import re
from importlib import import_module
from pathlib import Path

from benchmarks import installing
from reviewhub import interpreter


@interpreter.with_room_for_calls
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it is changed, so give a copy")
    parser.add_argument("--analyses", type=int, default=2_000)
    options = parser.parse_args()
    interpreter.collect_less_garbage()
    installing.use(options.folder)
    from reviewhub.jobs import runner
    from reviewhub.jobs.models import Job, Lane
    from reviewhub.pulls import work
    from reviewhub.pulls.models import PullRequest

    import_module("reviewhub.pipeline.tasks")
    pulls = PullRequest.objects.open().filter(revision__standards_fingerprint="").order_by("number")
    for done, pull_id in enumerate(list(pulls.values_list("pk", flat=True)[: options.analyses]), 1):
        Job.objects.all().delete()
        work.ANALYZE.enqueue(pull_id)
        runner.run_next(Lane.BULK, "benchmark")
        if failed := Job.objects.exclude(error="").first():
            raise SystemExit(f"{failed} failed: {failed.error}")
        if done % (options.analyses // 10) == 0:
            print(f"{done:6,} analyses: {_own_megabytes():.1f} MB", flush=True)


def _own_megabytes() -> float:
    """Without mapped files, such as the database, which the kernel shares and takes back at will."""
    return int(re.findall(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


if __name__ == "__main__":
    main()
