from django.conf import settings
from django.db import transaction

from reviewers import membership, roster_page
from reviewers.membership import ImportResult, Source
from reviewers.models import Role, Roster
from reviewhub.analysis.fingerprints import digest
from reviewhub.pulls.models import Repository, RosterFile
from reviewhub.workflow.actions.rosters import Actor, begin, conclude
from reviewhub.workflow.refusals import Invalid, Outdated


def read_page(content: bytes, role: Role | None) -> roster_page.Page:
    check_size(len(content))
    try:
        return roster_page.read(content, role=role)
    except roster_page.UnreadableRoster as error:
        raise Invalid(str(error)) from error


def check_size(size: int) -> None:
    if size > (limit := settings.LIMITS.roster_bytes):
        raise Invalid(f"A roster can have at most {limit:,} bytes. Is this the right file?")


@transaction.atomic
def import_page(
    repository: Repository, *, actor: Actor, page: roster_page.Page, previewed: str | None = None
) -> ImportResult:
    """With the fingerprint of a preview, it makes those changes or none."""
    roster = begin(repository, actor)
    was_provisional = roster.is_provisional
    result = membership.import_page(roster, page, source_for(roster))
    if result.has_changes and previewed not in (None, fingerprint(result)):
        raise Outdated("The roster has changed since the preview. This is what the import would do now.")
    if result.has_changes or was_provisional:
        conclude(repository, actor, in_words("Imported a page", result))
    return result


@transaction.atomic
def preview(repository: Repository, *, actor: Actor, page: roster_page.Page) -> ImportResult:
    """The import itself, undone."""
    result = import_page(repository, actor=actor, page=page)
    transaction.set_rollback(True)
    return result


def fingerprint(result: ImportResult) -> str:
    return digest({title: list(map(str, changes)) for title, changes in result.groups.items()})


def source_for(roster: Roster, file: RosterFile | None = None) -> Source:
    followed = RosterFile.objects.filter(repository__roster=roster).only("repository", "path")
    return Source(file.key if file else "", frozenset(each.key for each in followed))


def in_words(deed: str, result: ImportResult) -> str:
    """For the log."""
    added = [f"Added: {', '.join(each.subject for each in result.added)}"] if result.added else []
    owners = [f"Owners of {change}" for change in result.owners]
    return "\n".join([f"{deed}: {result}", *added, *map(str, result.updated), *owners, *result.notes])
