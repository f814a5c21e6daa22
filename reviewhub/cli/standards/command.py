import argparse
from pathlib import Path

from reviewhub.analysis.standards import FILE_NAME, PACKS, Standards, standards_from
from reviewhub.analysis.wording import count, in_words
from reviewhub.cli.arguments import Parser
from reviewhub.cli.standards import trial
from reviewhub.cli.streams import write
from reviewhub.errors import BadInput
from reviewhub.git import checkout
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits
from reviewhub.reports.prose import printable

HELP = f"Check, try out or choose standards: a file, or one of the packs {', '.join(PACKS)}."
_MOST_CHANGES = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, parser_class=Parser)

    check = actions.add_parser("check", help="say what is wrong with a file", allow_abbrev=False)
    check.add_argument("choice", nargs="?", default=FILE_NAME, metavar="FILE", help=f"default: {FILE_NAME}")

    replay = actions.add_parser("try", help="replay standards over merged changes", allow_abbrev=False)
    replay.add_argument("choice", metavar="PACK|FILE")
    replay.add_argument("--last", type=_amount, default=50, metavar="N", help="changes (default: 50)")
    replay.add_argument("--examples", type=_amount, default=3, metavar="N", help="for each rule (default: 3)")
    place = replay.add_mutually_exclusive_group()
    place.add_argument("-C", dest="folder", type=Path, metavar="DIR", help="a clone (default: this folder)")
    place.add_argument("--repo", metavar="OWNER/NAME", help="a repository that ReviewHub follows")
    replay.add_argument("--format", choices=["text", "json"], default="text", help="default: text")

    choose = actions.add_parser("set", help="choose a repository's standards", allow_abbrev=False)
    choose.add_argument("choice", metavar="PACK|FILE|auto", help=f"auto follows the repository's {FILE_NAME}")
    choose.add_argument("--repo", metavar="OWNER/NAME", help="needed when there are several")


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(prog="reviewhub standards", description=HELP, allow_abbrev=False)
    add_arguments(parser)
    return parser.parse_args(arguments)


def needs_database(options: argparse.Namespace) -> bool:
    return options.action == "set" or (options.action == "try" and options.repo is not None)


def run(options: argparse.Namespace) -> int:
    limits = Limits.from_environment()
    standards = standards_from(options.choice, limits)
    if options.action == "check":
        write(f"{printable(standards.name)} is valid: {_contents(standards)}.\n")
    else:
        repo, _ = checkout.locate(options.folder or Path())
        branch = _default_branch(repo)
        changes = trial.last_changes(repo, branch, options.last)
        trial.show(repo, branch, changes, standards, limits, form=options.format, examples=options.examples)
    return 0


def _contents(standards: Standards) -> str:
    sizes = {"checklist": len(standards.checklists), "area": len(standards.areas)}
    return in_words(
        [count(len(standards.rules), "rule"), *(count(n, noun) for noun, n in sizes.items() if n)]
    )


def _default_branch(repo: Repo) -> str:
    """As the clone last saw it: nothing is fetched."""
    branch = checkout.default_branch(repo, may_ask=False)
    candidates = [branch.revision(repo)] if branch else []
    if found := next(filter(repo.resolve, [*candidates, checkout.current_branch(repo) or "HEAD"]), None):
        return found
    raise BadInput("This repository has no commit yet, so there is nothing to replay.")


def _amount(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= _MOST_CHANGES):
        raise argparse.ArgumentTypeError(f"give a number from 1 to {_MOST_CHANGES}")
    return int(text)
