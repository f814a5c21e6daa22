import json
from dataclasses import asdict
from typing import Any

from django.core.management import CommandParser

from reviewers.membership import ImportResult
from reviewers.models import Role
from reviewers.roster_page import Page, export
from reviewhub.cli import streams
from reviewhub.cli.arguments import Parser
from reviewhub.cli.base import ReviewHubCommand, choose_repository, ensure_database
from reviewhub.cli.roster_files import read_roster
from reviewhub.errors import BadInput
from reviewhub.pulls.models import Origin, Repository, RosterFile
from reviewhub.reports.prose import printable
from reviewhub.workflow.actions import roster_files, roster_imports


class Command(ReviewHubCommand):
    help = "Import or export the roster, or keep it in step with a file in the repository."
    needs_database = False  # a dry run has no use for one

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, parser_class=Parser)
        importing = actions.add_parser("import", help="add and update people")
        importing.add_argument("file", metavar="FILE", help="text, Markdown, HTML, CSV or YAML; - for a pipe")
        importing.add_argument(
            "--dry-run", action="store_true", help="show who was read and, with --repo, what would change"
        )
        importing.add_argument("--format", choices=["text", "json"], default="text")
        exporting = actions.add_parser("export", help="print the roster")
        exporting.add_argument("--format", choices=["markdown", "csv"], default="markdown")
        following = actions.add_parser("follow", help="keep in step with a file, or list those followed")
        following.add_argument("path", metavar="PATH", nargs="?", help="on the default branch")
        following.add_argument("--stop", action="store_true", help="stop following it; everyone stays")
        for action in (importing, following):
            roles = [Role.REVIEWER.value, Role.COMMITTER.value]
            action.add_argument("--role", choices=roles, help="default: as the file says, or else reviewer")
        for action in (importing, exporting, following):
            action.add_argument("--repo", metavar="OWNER/NAME", help="needed when there are several")

    def handle(self, *, action: str, repo: str | None, **options: Any) -> None:
        role = Role(options["role"]) if options.get("role") else None
        if action == "import":
            page = read_roster(options["file"], role)
            _import(page, repo, is_dry=options["dry_run"], as_json=options["format"] == "json")
        elif action == "export":
            roster = _repository(repo).roster
            is_csv = options["format"] == "csv"
            streams.write(
                export.as_csv(roster, with_addresses=True) if is_csv else export.as_page(roster), "utf-8"
            )
        else:
            _follow(_repository(repo), options["path"], role, should_stop=options["stop"])


def _repository(name: str | None) -> Repository:
    ensure_database()
    return choose_repository(name, option="--repo")


def _import(page: Page, name: str | None, *, is_dry: bool, as_json: bool) -> None:
    if is_dry and name is None:
        result, outcome = None, f"{len(page.entries)} read. Nothing was changed."
    else:
        repository = _repository(name)
        run = roster_imports.preview if is_dry else roster_imports.import_page
        result = run(repository, actor=Origin.COMMAND, page=page)
        outcome = (
            f"{repository} would have {result}. Nothing was changed."
            if is_dry
            else f"{repository}: {result}."
        )
    if as_json:
        streams.write(json.dumps(_as_data(page, result), indent=2) + "\n")
    else:
        _print([*(_changes(result) if result else _contents(page)), outcome])


def _as_data(page: Page, result: ImportResult | None) -> dict[str, Any]:
    people = []
    for entry in page.entries:
        details = {"organisation": entry.organisation, "capacity": entry.capacity, "emails": entry.addresses}
        given = {name: value for name, value in details.items() if value or value == 0}
        people.append({"handle": entry.handle, "role": entry.role, "areas": entry.areas, **given})
    data = {"people": people, "warnings": page.warnings, "owners": page.owners}
    return data | {"changes": asdict(result)} if result else data


def _contents(page: Page) -> list[str]:
    width = max(len(entry.handle) for entry in page.entries)
    people = [f"{each.handle:{width}}  {each.role:9}  {'; '.join(each.areas)}" for each in page.entries]
    return people + [f"Owners of {area}: {', '.join(who) or 'none'}" for area, who in page.owners.items()]


def _changes(result: ImportResult) -> list[str]:
    lines = []
    for title, changes in result.groups.items():
        lines += [title, *(f"  {change}" for change in changes)]
    return lines + result.notes


def _follow(repository: Repository, path: str | None, role: Role | None, *, should_stop: bool) -> None:
    if path is None and (should_stop or role):
        raise BadInput("Say which file, by its path in the repository.")
    if path is None:
        lines = [line for file in repository.roster_files.all() for line in _state_of(file)]
        _print(lines or [f"{repository} follows no file."])
    elif should_stop:
        roster_files.stop_following(repository, actor=Origin.COMMAND, path=path)
        _print([f"{repository} no longer follows {path}. Everyone stays on the roster."])
    else:
        file = roster_files.follow(repository, actor=Origin.COMMAND, path=path, role=role)
        _print([f"{repository} follows {file}. With no server running, `reviewhub sync --wait` reads it."])


def _state_of(file: RosterFile) -> list[str]:
    state = f"imported {file.read_at:%Y-%m-%d %H:%M} UTC" if file.read_at else "not read yet"
    lapsed = [
        f"{each.person} is still a committer, but is not listed as one." for each in file.lapsed_committers()
    ]
    return [f"{file}: {file.problem or state}", *(f"  {line}" for line in [*file.warnings, *lapsed])]


def _print(lines: list[str]) -> None:
    streams.write("".join(f"{printable(line.rstrip())}\n" for line in lines))
