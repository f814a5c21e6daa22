from typing import Any

from django.core.management import CommandParser

from reviewhub.cli.base import ReviewHubCommand
from reviewhub.cli.links import sign_in_link
from reviewhub.workflow.actions.accounts import account_for


class Command(ReviewHubCommand):
    help = "Print a link that signs a person in. It works once, within a day."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("handle", metavar="HANDLE")
        parser.add_argument("--admin", action="store_true", help="make the person an admin")

    def handle(self, *, handle: str, admin: bool, **options: Any) -> None:
        self.stdout.write(sign_in_link(account_for(handle, make_admin=admin)))
