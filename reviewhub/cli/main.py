"""The entry point shared by `reviewhub` and `manage.py`."""

import os
import sys

from reviewhub import interpreter
from reviewhub.errors import BadInput

BAD_INPUT = 2
INTERRUPTED = 130

OVERVIEW = """\
usage: reviewhub COMMAND [ARGUMENTS]

  serve [SOURCE]       Run the pages, the workers and the schedule. Try: serve --demo
  add SOURCE           Add a repository: owner/name, a git URL or a folder
  sync [OWNER/NAME]    Read pull requests now
  roster ACTION        Import, follow or export the list of reviewers
  review [RANGE|URL]   Review commits, a pull request or a patch, with no database
  rules [RULE]         List the rules, or explain one
  standards ACTION     Check, try out or set a project's standards
  routing replay FILE  Rank reviewers for each change of a history, with no database
  model ACTION         Check a model, or measure it against known defects
  login-link HANDLE    Print a one-use sign-in link
  token ACTION         Create, list or revoke API tokens
  doctor               Check the installation, and say how to mend it
  backup FILE          Write all that is stored to one file
  restore FILE         Read a backup into an empty database
  web, worker, beat    Run one part, for a deployment on PostgreSQL and Redis
  health PART          Check that a part is running

`reviewhub COMMAND --help` explains one. `reviewhub help` lists Django's own as well.
"""


@interpreter.with_room_for_calls
def main() -> int:
    interpreter.collect_less_garbage()
    try:
        return _dispatch(sys.argv[1:])
    except BadInput as error:
        sys.stderr.write(f"{error}\n")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED


def _dispatch(arguments: list[str]) -> int:
    # The imports wait until here so that only a command with a database pays for loading Django.
    match arguments:
        case [] | ["-h" | "--help"]:
            sys.stdout.write(OVERVIEW)
            return 0
        case ["review", *rest]:
            from reviewhub.cli import review

            return review.run(rest)
        case ["rules", *rest]:
            from reviewhub.cli import rules

            return rules.run(rest)
        case ["routing", *rest]:
            from reviewhub.cli import routing

            return routing.run(rest)
        case ["model", *rest]:
            from reviewhub.cli import model

            return model.run(rest)
        case ["standards", *rest]:
            from reviewhub.cli import standards

            if not standards.needs_database(options := standards.parse(rest)):
                return standards.run(options)

    if arguments[0] == "serve" and "--demo" in arguments:
        # Settings choose the database, so they must know before they load.
        os.environ["REVIEWHUB_DEMO"] = "true"
    os.environ["DJANGO_SETTINGS_MODULE"] = "reviewhub.settings"

    from reviewhub.cli import django_commands

    django_commands.run(arguments)
    return 0
