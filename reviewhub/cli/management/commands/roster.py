import json
from typing import Any

from django.core.management import CommandParser

from reviewers.models import Role
from reviewhub.cli.base import ReviewHubCommand, choose_repository, ensure_database
from reviewhub.cli.roster_files import read_roster
from reviewhub.pulls.models import Origin
from reviewhub.workflow.actions import roster_imports


class Command(ReviewHubCommand):
    help = "Add and update reviewers from a page that lists them."
    needs_database = False  # a dry run has no use for one

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=["import"])
        parser.add_argument("file", metavar="FILE", help="text or Markdown, one `@handle: areas` a line")
        parser.add_argument("--repo", metavar="OWNER/NAME", help="needed when there are several")
        parser.add_argument(
            "--role",
            choices=[Role.REVIEWER.value, Role.COMMITTER.value],
            help="default: by the page's headings",
        )
        parser.add_argument("--dry-run", action="store_true", help="show who was read, and change nothing")
        parser.add_argument("--format", choices=["text", "json"], default="text")

    def handle(self, *, file: str, repo: str | None, role: str | None, dry_run: bool, **options: Any) -> None:
        page = read_roster(file, Role(role) if role else None)
        if dry_run:
            outcome = f"{len(page.entries)} read. Nothing was changed."
        else:
            ensure_database()
            repository = choose_repository(repo, option="--repo")
            outcome = (
                f"{repository}: {roster_imports.import_page(repository, actor=Origin.COMMAND, page=page)}."
            )

        if options["format"] == "json":
            people = [
                {"handle": each.handle, "role": each.role, "areas": each.areas} for each in page.entries
            ]
            self.stdout.write(json.dumps({"people": people, "warnings": page.warnings}, indent=2))
            return
        width = max(len(entry.handle) for entry in page.entries)
        for entry in page.entries:
            self.stdout.write(f"{entry.handle:{width}}  {entry.role:9}  {'; '.join(entry.areas)}".rstrip())
        self.stdout.write(outcome)
