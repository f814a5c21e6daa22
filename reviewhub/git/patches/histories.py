"""Follows each file through the commits of a patch."""

from dataclasses import dataclass, field
from functools import cached_property

from reviewhub.git.patches.edits import Edit
from reviewhub.git.patches.hunks import Hunk
from reviewhub.git.patches.reading import Patch


@dataclass(eq=False)
class History:
    """Everything that a patch does to one file."""

    edits: list[Edit] = field(default_factory=list)

    @property
    def path(self) -> str:
        return self.edits[-1].path

    @property
    def source(self) -> str | None:
        """The file that the first edit starts from."""
        return None if self.edits[0].creates else self.edits[0].source

    @property
    def old_path(self) -> str | None:
        return None if self.edits[0].copies else self.source

    @property
    def new_path(self) -> str | None:
        return None if self.edits[-1].deletes else self.path

    @property
    def is_binary(self) -> bool:
        return any(edit.is_binary for edit in self.edits)

    @property
    def modes(self) -> tuple[str, str]:
        """Before and after. Empty where the patch does not say."""
        old = next((edit.old_mode for edit in self.edits if edit.old_mode), "")
        return old, next((edit.new_mode for edit in reversed(self.edits) if edit.new_mode), "")

    @cached_property
    def hunks(self) -> list[Hunk]:
        return [hunk for edit in self.edits for hunk in edit.hunks]

    @cached_property
    def added(self) -> int:
        return sum(hunk.count(b"+") for hunk in self.hunks)

    @cached_property
    def removed(self) -> int:
        return sum(hunk.count(b"-") for hunk in self.hunks)


def histories_of(patch: Patch) -> list[History]:
    """In the order of their paths."""
    histories = []
    by_path: dict[str, History] = {}
    for edits in patch.commits:
        # The renames of one commit happen at once, so two files can swap names.
        moving = {
            edit.path: by_path.pop(edit.source, None)
            for edit in edits
            if edit.source != edit.path and not edit.copies
        }
        for edit in edits:
            known = moving.pop(edit.path) if edit.path in moving else by_path.get(edit.path)
            if known is None or edit.copies:
                histories.append(known := History())
            known.edits.append(edit)
            by_path[edit.path] = known
    return sorted(histories, key=lambda history: history.path)
