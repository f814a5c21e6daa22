from collections.abc import Callable
from dataclasses import dataclass

from reviewhub.analysis.change import Change
from reviewhub.analysis.model.ledger import Ledger
from reviewhub.analysis.report import Finding
from reviewhub.analysis.standards import Standards
from reviewhub.clients.model import Endpoint
from reviewhub.limits import Limits


@dataclass(frozen=True, kw_only=True)
class Advice:
    findings: tuple[Finding, ...]
    note: str  # One line for the validation notes.
    is_complete: bool
    tokens: int  # What this run used. A cached reply uses none.


def ask_model(
    change: Change,
    standards: Standards,
    limits: Limits,
    endpoint: Endpoint,
    ledger: Ledger,
    also_mask: Callable[[str], str] = str,
) -> Advice:
    """Never raises for what the endpoint does. `also_mask` knows secrets that the change does not show."""
    raise NotImplementedError
