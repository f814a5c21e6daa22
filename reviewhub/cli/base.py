"""What ReviewHub's own commands share."""

import argparse
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser, call_command
from django.db import DatabaseError, OperationalError, connection
from filelock import FileLock

from reviewhub.cli.arguments import Parser, one_line
from reviewhub.errors import BadInput
from reviewhub.operations import safety
from reviewhub.operations.schema import NEWER, Schema
from reviewhub.pulls.models import Repository
from reviewhub.workflow.refusals import Refused


class _CommandParser(Parser, CommandParser):
    pass


class ReviewHubCommand(BaseCommand):
    requires_system_checks = ()
    needs_database = True
    is_for_production = False

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        """Ours alone: Django's `--settings`, `--pythonpath` and the like would crowd the help."""
        parser = _CommandParser(
            prog=f"{prog_name} {subcommand.replace('_', '-')}", description=self.help, allow_abbrev=False
        )
        parser.set_defaults(
            settings=None, pythonpath=None, no_color=False, force_color=False, skip_checks=True
        )
        parser.add_argument("--traceback", action="store_true", help=argparse.SUPPRESS)
        self.add_arguments(parser)
        return parser

    def execute(self, *args: Any, **options: Any) -> str | None:
        if self.is_for_production:
            safety.refuse_if_unsafe()
        try:
            if self.needs_database:
                ensure_database()
            return super().execute(*args, **options)
        except Refused as refusal:
            raise BadInput(str(refusal)) from refusal
        except DatabaseError as error:
            # SQLite reports a damaged file with the bare class. Its other kinds are our own mistakes.
            if type(error) not in (DatabaseError, OperationalError):
                raise
            where = "the data folder" if connection.vendor == "sqlite" else "DATABASE_URL"
            raise BadInput(
                f"The database cannot be used. Check {where}. It said: {one_line(str(error))}"
            ) from error


def ensure_database() -> None:
    """Create it, or bring it up to date."""
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        if (schema := Schema()).is_newer:
            raise BadInput(f"{NEWER} Upgrade, or restore a backup.")
        if schema.is_older:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def is_database_new() -> bool:
    return not connection.introspection.table_names()


def create_database_if_new() -> None:
    if is_database_new():
        ensure_database()


def choose_repository(name: str | None, *, option: str) -> Repository:
    """The one that is named, or else the only one."""
    repositories = list(Repository.objects.all())
    if not repositories:
        raise BadInput("There is no repository yet. Add one with: reviewhub add SOURCE")
    known = ", ".join(map(str, repositories))
    if name is None and len(repositories) > 1:
        raise BadInput(f"Say which repository with {option}: {known}.")
    if chosen := repositories[0] if name is None else Repository.objects.named(name):
        return chosen
    raise BadInput(
        f"There is no repository {name!r} here. Add it with `reviewhub add`, or use one of: {known}."
    )
