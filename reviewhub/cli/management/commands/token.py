from typing import Any

from django.core.management import CommandParser

from reviewhub.accounts.models import ApiToken
from reviewhub.cli.base import ReviewHubCommand
from reviewhub.workflow.actions.accounts import account_for


class Command(ReviewHubCommand):
    help = "Print a new API token. It is shown only this once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=["create"])
        parser.add_argument("handle", metavar="HANDLE")
        parser.add_argument("--admin", action="store_true", help="make the person an admin")

    def handle(self, *, handle: str, admin: bool, **options: Any) -> None:
        self.stdout.write(ApiToken.objects.issue(account_for(handle, make_admin=admin)))
