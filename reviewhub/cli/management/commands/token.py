from datetime import datetime
from typing import Any

from django.core.management import CommandParser
from django.db import transaction

from reviewers.models import Person
from reviewhub.accounts.models import ApiToken
from reviewhub.cli.arguments import Parser
from reviewhub.cli.base import ReviewHubCommand, choose_repository
from reviewhub.pulls.models import Origin
from reviewhub.workflow.actions import accounts


class Command(ReviewHubCommand):
    help = "Create, list and revoke API tokens."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, parser_class=Parser)
        create = actions.add_parser("create", help="print a new token; it is shown only this once")
        create.add_argument("handle", metavar="HANDLE")
        create.add_argument("--name", default="", help="what will use it")
        powers = create.add_mutually_exclusive_group()
        powers.add_argument("--admin", action="store_true", help="make the person an admin")
        powers.add_argument(
            "--uploads-to", metavar="OWNER/NAME", help="let it upload SARIF there, and do nothing else"
        )
        listing = actions.add_parser("list", help="show everyone's tokens, or one person's")
        listing.add_argument("handle", metavar="HANDLE", nargs="?")
        revoke = actions.add_parser("revoke", help="end a token at once")
        revoke.add_argument("id", metavar="ID", type=int, help="as `token list` shows it")

    def handle(self, *, action: str, **options: Any) -> None:
        if action == "create":
            self._create(
                options["handle"], options["name"], options["uploads_to"], make_admin=options["admin"]
            )
        elif action == "list":
            self._list(options["handle"])
        else:
            self.stdout.write(f"Revoked {accounts.revoke_token(options['id'], actor=Origin.COMMAND)}.")

    def _create(self, handle: str, name: str, uploads_to: str | None, *, make_admin: bool) -> None:
        repository = None if uploads_to is None else choose_repository(uploads_to, option="--uploads-to")
        with transaction.atomic():
            person = accounts.account_for(handle, make_admin=make_admin)
            secret = accounts.create_token(person, name, uploads_to=repository)
        self.stdout.write(secret)

    def _list(self, handle: str | None) -> None:
        tokens = ApiToken.objects.select_related("person", "uploads_to").order_by("pk")
        rows = [("ID", "PERSON", "CREATED", "LAST USED", "NAME")]
        rows += (
            (str(token.pk), str(token.person), _day(token.created_at), _day(token.last_used_at), _name(token))
            for token in (tokens.filter(person__in=Person.objects.called(handle)) if handle else tokens)
        )
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            self.stdout.write("  ".join(map(str.ljust, row, widths)).rstrip())


def _name(token: ApiToken) -> str:
    return f"{token.name} (uploads to {token.uploads_to})".strip() if token.uploads_to else token.name


def _day(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d}" if moment else "never"
