import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from reviewhub.analysis.engine import analyze
from reviewhub.analysis.report import Report, Severity
from reviewhub.analysis.standards import Standards
from reviewhub.cli.arguments import Parser, one_line
from reviewhub.cli.review import commits, output, standards
from reviewhub.cli.review.subject import Subject
from reviewhub.errors import BadInput
from reviewhub.git.command import GitError
from reviewhub.limits import Limits


def run(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    if options.issues and options.package is None:
        raise BadInput("--issue is for the review package. Add --package DIR.")
    limits = Limits.from_environment()
    # A mistake in these should not wait for a fetch.
    chosen = None if options.standards is None else standards.chosen(options.standards, limits)
    advise = _model(limits) if options.model else None
    write_package = None if options.package is None else _package(options, limits)
    try:
        subject = _subject(options, limits)
        in_force, origin = chosen or standards.of_base(subject, limits)
        report = _review(options, subject, in_force, origin, limits)
        if advise:
            report = advise(report, subject, in_force)
        if write_package:
            write_package(report, subject)
    except GitError as error:
        raise BadInput(
            f"git could not read the change; try `git fsck`. It said: {one_line(str(error))}"
        ) from None
    output.show(report, options.format, in_force.rules, subject.work_tree)
    return int(options.fail_on is not None and _fails(report, Severity(options.fail_on)))


def _review(
    options: argparse.Namespace, subject: Subject, in_force: Standards, origin: str, limits: Limits
) -> Report:
    report = analyze(subject.change, limits, in_force)
    report = replace(report, validation=replace(report.validation, standards=origin))
    if options.since is not None:
        from reviewhub.cli.review import since

        report = since.set_against(options.since, report, subject, in_force, limits)
    return report


def _model(limits: Limits) -> Callable[[Report, Subject, Standards], Report]:
    from reviewhub.cli.model_settings import endpoint_from_environment
    from reviewhub.cli.review import model

    return partial(model.with_advice, limits=limits, endpoint=endpoint_from_environment())


def _package(options: argparse.Namespace, limits: Limits) -> Callable[[Report, Subject], None]:
    from reviewhub.cli.review import package

    return package.prepare(options.package, options.issues, limits)


def _parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="reviewhub review",
        description="Review commits, a pull request or a patch. Needs no database.",
        allow_abbrev=False,
    )
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "target",
        nargs="?",
        metavar="RANGE|PR-URL",
        help="A..B for what B adds to A, one commit, or a pull request's address "
        "(default: this branch against the remote's default branch)",
    )
    what.add_argument("--patch", metavar="FILE", help="a unified diff; - reads standard input")
    parser.add_argument("-C", dest="folder", type=Path, default=Path(), metavar="DIR", help="the repository")
    parser.add_argument(
        "--standards",
        metavar="PACK|FILE",
        help="the rules to review by (default: the base's .reviewhub.toml, else the pack `default`)",
    )
    parser.add_argument("--since", metavar="REV", help="say what was fixed and what is new since this head")
    parser.add_argument(
        "--model", action="store_true", help="also ask the model at REVIEWHUB_MODEL_URL, for advice"
    )
    parser.add_argument("--package", type=_folder, metavar="DIR", help="also write the review package there")
    parser.add_argument(
        "--issue",
        dest="issues",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="an issue's text in Markdown, whose task lists the package is to set the change against",
    )
    parser.add_argument("--format", choices=output.FORMATS, default="text", help="default: text")
    parser.add_argument(
        "--fail-on",
        type=str.upper,
        choices=[severity.value for severity in Severity],
        help="exit 1 on a finding this severe or worse, or when a rule fails to run",
    )
    return parser


def _folder(name: str) -> Path:
    if not name:  # As from a shell's unset variable. `Path` would take it for the current folder.
        raise argparse.ArgumentTypeError("the folder's name is empty")
    return Path(name)


def _subject(options: argparse.Namespace, limits: Limits) -> Subject:
    if options.patch is not None:
        from reviewhub.cli.review import patch

        return patch.subject(options.patch, options.folder, limits)
    target = options.target
    if target is None:
        if branch := commits.current_branch(options.folder, limits):
            return branch
        target = commits.ask()
    if "://" in target or ("/pull/" in target and "." in target.partition("/")[0] and ".." not in target):
        from reviewhub.cli.review import pull

        return pull.subject(target, options.folder, limits)
    return commits.subject(target, options.folder, limits)


def _fails(report: Report, threshold: Severity) -> bool:
    is_reached = any(finding.counts and finding.severity <= threshold for finding in report.findings)
    return is_reached or bool(report.validation.failed)
