"""What a rule is, and what it hands back."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from reviewhub.analysis.report import Severity
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source


@dataclass(frozen=True)
class Spot:
    """Some lines of the head."""

    source: Source
    line: int
    end_line: int | None = None
    anchor: str | None = None  # What is wrong here, if that outlasts edits to the line. Else its text serves.


@dataclass(frozen=True, kw_only=True)
class Problem:
    """One problem and all its places. The engine turns it into a `Finding`."""

    identity: tuple[str, ...] = ()  # Tells it from the rule's other problems. Never a line number.
    title: str
    spots: Sequence[Spot] = ()
    what: str
    why: str
    how: str
    is_minor: bool = False  # One step less severe than the rule.


Check = Callable[[Scope], Iterable[Problem]]


@dataclass(frozen=True)
class Rule:
    id: str
    severity: Severity
    help: str  # Markdown. The first line is a summary.
    check: Check


def rule(rule_id: str, severity: Severity) -> Callable[[Check], Rule]:
    """Makes a rule of a function, whose docstring becomes its help page."""
    return lambda check: Rule(rule_id, severity, inspect.cleandoc(check.__doc__ or ""), check)
