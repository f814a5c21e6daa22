"""Which repositories share a roster, as far as a viewer may know."""

from dataclasses import dataclass
from typing import Self

from reviewhub.pulls.models.repositories import Repository, Viewer


@dataclass(frozen=True)
class Sharing:
    others: list[Repository]
    has_hidden: bool

    @classmethod
    def seen_by(cls, viewer: Viewer, repository: Repository) -> Self:
        others = Repository.objects.filter(roster=repository.roster_id).exclude(pk=repository.pk)
        visible = list(others.visible_to(viewer))
        return cls(visible, has_hidden=others.count() > len(visible))

    def __bool__(self) -> bool:
        return bool(self.others) or self.has_hidden
