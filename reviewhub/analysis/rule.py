"""What a rule is, and what it hands back."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from reviewhub.analysis.globs import PathFilter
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


class Needs(Enum):
    """How much a rule must see. A bare patch has only lines, and the whole of the files that it adds."""

    LINES = auto()
    WHOLE_FILES = auto()
    REPOSITORY = auto()
    COMMITS = auto()
    DESCRIPTION = auto()


Check = Callable[[Scope], Iterable[Problem]]


@dataclass(frozen=True)
class Rule:
    id: str
    severity: Severity
    help: str  # Markdown. The first line is a summary.
    check: Check
    needs: Needs = Needs.LINES
    outranks: tuple[str, ...] = ()  # Rules that would say less about the same line.
    paths: PathFilter = field(default_factory=PathFilter)

    @property
    def summary(self) -> str:
        return self.help.partition("\n")[0]


def rule(
    rule_id: str, severity: Severity, *, needs: Needs = Needs.LINES, outranks: tuple[str, ...] = ()
) -> Callable[[Check], Rule]:
    """Makes a rule of a function, whose docstring becomes its help page."""

    def make(check: Check) -> Rule:
        # A docstring's line breaks are only wrapping, while its blank lines end paragraphs.
        paragraphs = inspect.cleandoc(check.__doc__ or "").split("\n\n")
        text = "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
        return Rule(rule_id, severity, text, check, needs, outranks)

    return make
