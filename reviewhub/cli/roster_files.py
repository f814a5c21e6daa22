import sys
from pathlib import Path

from django.conf import settings

from reviewers.models import Role
from reviewers.roster_page import Page
from reviewhub.cli import streams
from reviewhub.errors import BadInput
from reviewhub.workflow.actions import roster_imports


def read_roster(path: str, role: Role | None = None) -> Page:
    """`-` is standard input. Lines that were skipped are named on standard error."""
    enough = settings.LIMITS.roster_bytes + 1
    try:
        with sys.stdin.buffer if path == "-" else Path(path).open("rb") as file:
            content = file.read(enough)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    page = roster_imports.read_page(content, role)
    for warning in page.warnings:
        streams.tell(warning)
    return page
