from typing import Any

from django.core.management import CommandParser

from reviewhub.cli.base import ReviewHubCommand
from reviewhub.pipeline.sources import add_repository
from reviewhub.pulls.models import Origin


class Command(ReviewHubCommand):
    help = "Add a repository. A running worker starts to read it at once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", metavar="SOURCE", help="owner/name, a git URL or a folder")
        parser.add_argument("--name", default="", metavar="OWNER/NAME", help="what to call a git source")

    def handle(self, *, source: str, name: str, **options: Any) -> None:
        repository = add_repository(source, actor=Origin.COMMAND, name=name)
        self.stdout.write(f"Following {repository} at {repository.location}")
