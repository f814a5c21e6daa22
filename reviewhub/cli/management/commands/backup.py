import os
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from reviewhub.cli.base import ReviewHubCommand, create_database_if_new, is_database_new
from reviewhub.errors import BadInput
from reviewhub.operations.backups.saving import back_up

_HINT = "Check REVIEWHUB_DATA_DIR and DATABASE_URL."


class Command(ReviewHubCommand):
    help = "Write all that is stored to one file. ReviewHub may be running. The secret key is left out."
    needs_database = False  # A backup comes before an upgrade, so it must not migrate.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="such as reviewhub.zip")

    def handle(self, *, file: Path, **options: Any) -> None:
        if is_database_new():
            if os.path.isfile(file) and file.stat().st_size:  # noqa: PTH113 - pathlib may raise
                raise BadInput(f"There is no database here to back up, so {file} stays as it is. {_HINT}")
            self.stderr.write(f"There was no database here, so this backup is empty. {_HINT}")
            create_database_if_new()
        manifest = back_up(file)
        self.stderr.write(f"Wrote {manifest.rows:,} rows to {file}.", style_func=str)
