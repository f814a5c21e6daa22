from collections.abc import Mapping
from enum import Enum, auto

from reviewhub.workflow.turns.facts import DiffFact


class PushClass(Enum):
    """How a pull request's own diff differs between two heads."""

    SAME = auto()
    CONTEXT = auto()  # The same changed lines, on a base where nearby code has moved on.
    CHANGED = auto()
    UNKNOWN = auto()

    @property
    def keeps_approval(self) -> bool:
        return self in (PushClass.SAME, PushClass.CONTEXT)


def compare(before: str, after: str, diffs: Mapping[str, DiffFact]) -> PushClass:
    if before and before == after:
        return PushClass.SAME
    old, new = diffs.get(before), diffs.get(after)
    if old is None or new is None:
        return PushClass.UNKNOWN
    if old.exact == new.exact:
        return PushClass.SAME
    if old.changed_lines == new.changed_lines and old.base != new.base:
        return PushClass.CONTEXT
    return PushClass.CHANGED
