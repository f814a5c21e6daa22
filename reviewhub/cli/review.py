"""`reviewhub review`: one change, with no database or server."""

import argparse
import io
import sys
from pathlib import Path

from rich.console import Console

from reviewhub.analysis.change import Change
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.report import Report, Severity
from reviewhub.analysis.standards import DEFAULT_PACK, load_pack
from reviewhub.cli.arguments import Parser, one_line
from reviewhub.errors import BadInput
from reviewhub.git.command import GitError
from reviewhub.git.ranges import resolve_range, work_tree_of
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits
from reviewhub.reports.json import as_json
from reviewhub.reports.text import as_text


def run(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    standards = load_pack(options.standards)
    limits = Limits.from_environment()
    work_tree = work_tree_of(options.folder)
    repo = Repo(work_tree or options.folder)
    try:
        change = Change.between(repo, *resolve_range(repo, options.range), limits)
        report = analyze(change, limits, standards)
    except GitError as error:
        raise BadInput(
            f"git could not read the change; try `git fsck`. It said: {one_line(str(error))}"
        ) from None

    if options.format == "json":
        sys.stdout.write(as_json(report))
    else:
        _print_text(report, work_tree)
    return int(options.fail_on is not None and _fails(report, Severity(options.fail_on)))


def _parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="reviewhub review",
        description="Review committed changes. Needs no database.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "range",
        nargs="?",
        metavar="RANGE",
        help="A..B for what B adds to A, or one commit (default: this branch against the default branch)",
    )
    parser.add_argument("-C", dest="folder", type=Path, default=Path(), metavar="DIR", help="the repository")
    parser.add_argument("--standards", default=DEFAULT_PACK, metavar="PACK", help="the rules to review by")
    parser.add_argument("--format", choices=["text", "json"], default="text", help="default: text")
    parser.add_argument(
        "--fail-on",
        type=str.upper,
        choices=[severity.value for severity in Severity],
        help="exit 1 on a finding this severe or worse, or when a rule fails to run",
    )
    return parser


def _print_text(report: Report, work_tree: Path | None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal can show every path.
    Console(soft_wrap=True).print(as_text(report, work_tree))


def _fails(report: Report, threshold: Severity) -> bool:
    return bool(report.validation.failed) or any(finding.severity <= threshold for finding in report.findings)
