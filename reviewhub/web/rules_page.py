"""Arranges standards for the rules page."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Rule
from reviewhub.analysis.rules import RULES
from reviewhub.analysis.secrets import mask

_FAMILIES = {
    "code": "Code",
    "security": "Security",
    "tests": "Tests",
    "perf": "Performance",
    "bench": "Benchmarks",
    "docs": "Docs",
    "style": "Style",
    "pr": "The pull request",
}
_OWN = "This project's own"


@dataclass(frozen=True)
class RuleRow:
    rule: Rule

    @property
    def family(self) -> str:
        prefix = self.rule.id.partition("/")[0]
        return _FAMILIES.get(prefix, prefix) if self.rule.id in RULES else _OWN

    @property
    def usual_severity(self) -> Severity | None:
        """None unless the standards change it."""
        usual = RULES.get(self.rule.id, self.rule).severity
        return None if usual == self.rule.severity else usual

    @property
    def details(self) -> str:
        return mask(self.rule.help.partition("\n")[2])


def by_family(rules: Iterable[Rule]) -> list[tuple[str, list[RuleRow]]]:
    """The project's own rules come first, and within a family the most severe."""
    ranks = {family: rank for rank, family in enumerate([_OWN, *_FAMILIES.values()])}
    rows = sorted(
        map(RuleRow, rules),
        key=lambda row: (ranks.get(row.family, len(ranks)), row.family, row.rule.severity, row.rule.id),
    )
    return [(family, list(group)) for family, group in groupby(rows, key=lambda row: row.family)]
