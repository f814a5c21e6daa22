"""Times all rules on a mirror's pull requests, beside semgrep on the same changed files."""

import argparse
import compileall
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import django

import reviewhub
from benchmarks.pulls import pull_requests
from reviewhub.analysis.change import Change
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.standards import load_pack
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits

PACK = "ml-research"  # It has every built-in rule.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mirror", type=Path, help="a clone with refs/pull/*")
    parser.add_argument("semgrep_rules", type=Path)
    parser.add_argument("--semgrep", default="semgrep", help="its command")
    parser.add_argument("--every", type=int, default=1, help="run the two commands on every Nth only")
    options = parser.parse_args()
    repo = Repo(options.mirror)
    compileall.compile_dir(Path(reviewhub.__file__).parent, quiet=1)  # As an installation does.
    _load_what_a_worker_loads()

    warm, compared = [], []
    for index, (base, head) in enumerate(pull_requests(repo)):
        warm.append(seconds(partial(review, repo, base, head)))
        change = Change.between(repo, base, head, Limits())
        if index % options.every == 0 and any(
            diff.new and diff.path.endswith(".py") for diff in change.files
        ):
            compared.append((warm[-1], _time_command(change, repo), _time_semgrep(change, options)))

    ours, command, semgrep = map(median, zip(*compared, strict=True))
    print(
        f"All {len(warm)} in a warm process: median {median(warm):.3f} s, "
        f"p95 {quantiles(warm, n=20)[-1]:.3f} s"
    )
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    print(f"Medians of {len(compared)} that change Python files:")
    print(f"  semgrep           {semgrep:.3f} s")
    print(f"  a warm process    {ours:.3f} s, {semgrep / ours:.1f} times faster")
    print(f"  reviewhub review  {command:.3f} s, {semgrep / command:.1f} times faster")


def review(repo: Repo, base: str, head: str) -> None:
    report = analyze(Change.between(repo, base, head, Limits()), Limits(), load_pack(PACK))
    if report.validation.failed:
        sys.exit(f"{report.validation.failed} failed on {base}..{head}.")


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def _load_what_a_worker_loads() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewhub.settings")
    django.setup()
    __import__("reviewhub.pipeline.tasks")


def _time_command(change: Change, repo: Repo) -> float:
    arguments = ["review", f"{change.base}..{change.head}", "-C", str(repo.path), "--standards", PACK]
    return _time_process([sys.executable, "-m", "reviewhub", *arguments])


def _time_semgrep(change: Change, options: argparse.Namespace) -> float:
    """The files are written out before the clock starts."""
    entries = [
        (diff.path, diff.new.object_id) for diff in change.files if diff.new and diff.new.is_regular_file
    ]
    contents = change.read_blobs({blob for _, blob in entries}, Limits().file_bytes)
    with tempfile.TemporaryDirectory() as folder:
        for number, (path, blob) in enumerate(entries):
            Path(folder, f"{number}{Path(path).suffix}").write_bytes(contents.get(blob, b""))
        flags = ["--metrics", "off", "--disable-version-check", "-j1", "--json", "--quiet"]
        return _time_process(
            [options.semgrep, "scan", "--config", str(options.semgrep_rules), *flags, folder]
        )


def _time_process(command: list[str]) -> float:
    return seconds(partial(subprocess.run, command, check=True, capture_output=True))


if __name__ == "__main__":
    main()
