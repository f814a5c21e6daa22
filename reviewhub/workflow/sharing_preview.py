"""What would change for people if one repository used another's roster."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from reviewers.merging import higher_role
from reviewers.models import Member, Person, Role
from reviewhub.pulls.models import ReadAccess, Repository


@dataclass(frozen=True)
class Gain:
    person: Person
    before: str | None
    after: Role
    opens_repository: bool  # It is private, and they cannot read it today.

    def __str__(self) -> str:
        access = ", and can read it" if self.opens_repository else ""
        return f"{self.person}: {self.before or 'none'} → {self.after}{access}"


def gains(repository: Repository, host: Repository) -> dict[Repository, list[Gain]]:
    """For every repository that would have the joint roster. Nobody loses anything."""
    own, theirs = list(repository.roster.members.by_name()), list(host.roster.members.by_name())
    found = {repository: list(_gains(repository, own, theirs))}
    return found | {each: list(_gains(each, theirs, own)) for each in host.roster.repositories.all()}


def in_words(gained: Mapping[Repository, list[Gain]]) -> list[str]:
    return [f"In {repository}, {gain}" for repository, found in gained.items() for gain in found]


def _gains(repository: Repository, members: list[Member], newcomers: list[Member]) -> Iterator[Gain]:
    roles = {member.person_id: member.role for member in members}
    readers = {member.person_id for member in members if member.is_active}
    readers.update(
        ReadAccess.objects.granted().filter(repository=repository).values_list("person", flat=True)
    )
    for newcomer in newcomers:
        person, before = newcomer.person, roles.get(newcomer.person_id)
        if newcomer.is_active and (after := higher_role(before, newcomer.role)) != before:
            can_read = repository.is_public or person.is_admin or person.pk in readers
            yield Gain(person, before, after, opens_repository=not can_read)
