from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from reviewhub.analysis.standards import FILE_NAME, Choice
from reviewhub.cli.base import ReviewHubCommand
from reviewhub.pipeline.sources import add_repository
from reviewhub.pulls.models import Origin


class Command(ReviewHubCommand):
    help = "Add a repository. A running worker starts to read it at once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", metavar="SOURCE", help="owner/name, a git URL or a folder")
        parser.add_argument("--name", default="", metavar="OWNER/NAME", help="what to call a git source")
        parser.add_argument("--standards", metavar="PACK|FILE", help=f"default: its own {FILE_NAME}")

    def handle(self, *, source: str, name: str, standards: str | None, **options: Any) -> None:
        choice = None if standards is None else Choice.read(standards, settings.LIMITS)
        repository = add_repository(source, actor=Origin.COMMAND, name=name, choice=choice)
        self.stdout.write(f"Following {repository} at {repository.location}")
