from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Conventions:
    """A project's habits, as the `workflow` table of its standards sets them. Text is in lower case."""

    draft_markers: Set[str] = frozenset({"wip", "dnm", "draft", "do not merge"})
    hold_labels: Set[str] = frozenset({"hold", "on-hold", "on hold", "do-not-merge", "do-not-merge/hold"})
    rfc_label: str = "rfc-required"
    action_label: str = "action-required"
    ci_label: str = "ready"
    required_checks: Set[str] = frozenset()
    optional_checks: Set[str] = frozenset()
    permission_checks: Set[str] = frozenset({"pre-run-check"})
    ci_timeout_hours: int = 6
    patience_days: int = 7
    due_days: int = 3
    overdue_days: int = 7
    stale_days: int = 90
    closure_days: int = 120
    stale_label: str = "stale"
    stale_exempt_labels: Set[str] = frozenset({"keep-open"})
    needs_code_owners: bool = False
    edits_outdate_approvals: bool = True
    pushes_answer: bool = True
    conflicts_hide: bool = False

    @property
    def blocking_labels(self) -> Set[str]:
        return {*self.hold_labels, self.rfc_label, self.action_label}

    @property
    def stage_labels(self) -> Set[str]:
        """All that change a stage."""
        return self.blocking_labels | self.draft_markers

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> Self:
        return cls(**{key: _folded(value) for key, value in table.items()})


def _folded(value: Any) -> Any:
    if isinstance(value, list):
        return frozenset(each.lower() for each in value)
    return value.lower() if isinstance(value, str) else value
