import difflib

import django
from django.core.management import execute_from_command_line, get_commands

from reviewhub.errors import BadInput

_UNDERSTOOD_BY_DJANGO = ("help", "version", "--version")


def run(arguments: list[str]) -> None:
    django.setup()
    name = arguments[0] if arguments[0] in _UNDERSTOOD_BY_DJANGO else arguments[0].replace("-", "_")
    if name not in (*get_commands(), *_UNDERSTOOD_BY_DJANGO):
        close = difflib.get_close_matches(name, [*get_commands(), "review", "rules"], n=1)
        hint = f"Did you mean `{close[0].replace('_', '-')}`?" if close else "See `reviewhub --help`."
        raise BadInput(f"There is no command {arguments[0]!r}. {hint}")
    execute_from_command_line(["reviewhub", name, *arguments[1:]])
