from django.conf import settings
from django.db import transaction

from reviewers import membership, roster_page
from reviewers.membership import ImportResult
from reviewers.models import Role
from reviewhub.pulls.models import Repository
from reviewhub.workflow.actions.rosters import Actor, begin, conclude
from reviewhub.workflow.refusals import Invalid


def read_page(content: bytes, role: Role | None) -> roster_page.Page:
    if len(content) > (limit := settings.LIMITS.roster_bytes):
        raise Invalid(f"A roster can have at most {limit:,} bytes. Is this the right file?")
    try:
        return roster_page.read(content, role=role)
    except roster_page.UnreadableRoster as error:
        raise Invalid(str(error)) from error


@transaction.atomic
def import_page(repository: Repository, *, actor: Actor, page: roster_page.Page) -> ImportResult:
    roster = begin(repository, actor)
    was_provisional = roster.is_provisional
    result = membership.import_entries(roster, page.entries)
    if result.added or result.updated or was_provisional:
        named = {"Added": result.added, "Updated": result.updated}
        lines = [f"{what}: {', '.join(handles)}" for what, handles in named.items() if handles]
        conclude(repository, actor, "\n".join([f"Imported a page: {result}", *lines]))
    return result
