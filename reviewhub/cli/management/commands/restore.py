from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from reviewhub.analysis.wording import count
from reviewhub.cli.base import ReviewHubCommand, create_database_if_new
from reviewhub.operations.backups.restoring import restore


class Command(ReviewHubCommand):
    help = "Read a backup into an empty database, SQLite or PostgreSQL. Nothing in it is sent anywhere again."
    needs_database = False  # One that holds data is refused, and must not be upgraded first.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="made by `reviewhub backup`")

    def handle(self, *, file: Path, **options: Any) -> None:
        create_database_if_new()
        manifest, held_back = restore(file)
        self._say(f"Restored {manifest.rows:,} rows, as of {manifest.made_at:%Y-%m-%d %H:%M} UTC.")
        if held_back:
            self._say(
                f"Held back {count(held_back, 'write')} to GitHub or Slack that may have been sent since."
            )
        self._say("Start ReviewHub, and run `reviewhub doctor` to see what it still needs.")

    def _say(self, text: str) -> None:
        self.stderr.write(text, style_func=str)
