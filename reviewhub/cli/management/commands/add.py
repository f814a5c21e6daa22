from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from reviewhub.analysis.standards import FILE_NAME, Choice
from reviewhub.cli.base import ReviewHubCommand, choose_repository
from reviewhub.pipeline.sources import add_repository
from reviewhub.pulls.models import Origin
from reviewhub.workflow import sharing_preview
from reviewhub.workflow.actions import sharing


class Command(ReviewHubCommand):
    help = "Add a repository. A running worker starts to read it at once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", metavar="SOURCE", help="owner/name, a git URL or a folder")
        parser.add_argument("--name", default="", metavar="OWNER/NAME", help="what to call a git source")
        parser.add_argument("--standards", metavar="PACK|FILE", help=f"default: its own {FILE_NAME}")
        parser.add_argument(
            "--share-roster",
            metavar="OWNER/NAME",
            help="use that repository's roster, whose reviewers can then read this one",
        )

    def handle(
        self, *, source: str, name: str, standards: str | None, share_roster: str | None, **options: Any
    ) -> None:
        choice = None if standards is None else Choice.read(standards, settings.LIMITS)
        host = None if share_roster is None else choose_repository(share_roster, option="--share-roster")
        repository = add_repository(source, actor=Origin.COMMAND, name=name, choice=choice)
        self.stdout.write(f"Following {repository} at {repository.location}")
        if host:
            gained = sharing.share(repository, actor=Origin.COMMAND, host=host)
            self.stdout.write(f"It has the roster of {host}.")
            for line in sharing_preview.in_words(gained):
                self.stdout.write(line)
