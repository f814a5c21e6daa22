from dataclasses import dataclass, field

from reviewers.models import Role


@dataclass(frozen=True)
class Change:
    """To one person, or to one area."""

    subject: str
    details: list[str]

    def __str__(self) -> str:
        return f"{self.subject}: {'. '.join(self.details)}"


@dataclass
class ImportResult:
    added: list[Change] = field(default_factory=list)
    updated: list[Change] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    owners: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # Where the roster does not follow the page, and why.

    def __str__(self) -> str:
        people = f"{len(self.added)} added, {len(self.updated)} updated, {len(self.unchanged)} unchanged"
        areas = f"{len(self.owners)} area{'' if len(self.owners) == 1 else 's'}"
        return f"{people}; owners of {areas} changed" if self.owners else people

    @property
    def has_changes(self) -> bool:
        return bool(self.added or self.updated or self.owners)

    @property
    def groups(self) -> dict[str, list[Change]]:
        groups = {"Added": self.added, "Updated": self.updated, "Area owners": self.owners}
        return {title: changes for title, changes in groups.items() if changes}


def as_noun(role: str) -> str:
    return "emeritus" if role == Role.EMERITUS else f"a {role}"
