"""Brings a roster into line with a page."""

from django.db import transaction
from django.utils import timezone

from reviewers.membership.owners import import_owners
from reviewers.membership.people import People
from reviewers.membership.results import ImportResult
from reviewers.membership.sources import BY_HAND, Source
from reviewers.models import Roster
from reviewers.roster_page import Page

__all__ = ["BY_HAND", "ImportResult", "Source", "import_page", "retire_unlisted"]


@transaction.atomic
def import_page(roster: Roster, page: Page, source: Source = BY_HAND) -> ImportResult:
    """Add and update people and owners. Nobody is removed, and no committer is demoted."""
    result = ImportResult()
    people = People(roster, source, result)
    listed = {member for entry in page.entries if (member := people.take(entry))}
    if page.owners or source.file:
        # An area whose owners are all off the roster belongs to some other project.
        owners = {
            area: members
            for area, handles in page.owners.items()
            if (members := people.among(handles)) or not handles
        }
        result.owners = import_owners(roster, owners, listed, source)
    if result.has_changes or roster.is_provisional:
        roster.imported_at = timezone.now()
        roster.save(update_fields=["imported_at"])
    return result


@transaction.atomic
def retire_unlisted(roster: Roster, page: Page, source: Source, result: ImportResult) -> None:
    """For a followed file. Someone on a line that could not be read has not been taken out."""
    people = People(roster, source, result)
    handles = [*(entry.handle for entry in page.entries), *page.skipped_words]
    people.let_go_all_but(set(people.among(handles)))
