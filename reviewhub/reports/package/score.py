"""The score out of 10. The worst open finding chooses a band, and every open finding lowers it in there."""

from collections import Counter
from dataclasses import dataclass
from decimal import ROUND_DOWN, Decimal

from reviewhub.analysis.report import Readiness, Report, Severity

# No two overlap, so another finding can never raise the score.
BANDS = {Severity.P0: (0, 4), Severity.P1: (5, 7), Severity.P2: (7, 8), Severity.P3: (9, 10)}
POINTS = {
    Severity.P0: Decimal("0.5"),
    Severity.P1: Decimal("0.2"),
    Severity.P2: Decimal("0.1"),
    Severity.P3: Decimal("0.05"),
}


@dataclass(frozen=True)
class Score:
    value: Decimal | None  # None where any number would read as a pass that nothing supports.
    working: str
    is_ceiling: bool = False  # What was not checked could lower it.

    def __str__(self) -> str:
        if self.value is None:
            return "Not scored"
        return f"{'At most ' * self.is_ceiling}{self.value} out of 10"


def score_of(report: Report) -> Score:
    tally = Counter(finding.severity for finding in report.findings if finding.counts)
    if report.assessment.ready is Readiness.INCOMPLETE:
        return Score(None, report.assessment.reason)
    if report.assessment.ready is Readiness.YES and not report.validation.ran:
        return Score(None, "No rule ran.")
    if not tally:
        return Score(Decimal(10), "No finding is open, so nothing is taken from 10.")

    worst = min(tally)
    floor, top = BANDS[worst]
    left = top - sum((POINTS[severity] * tally[severity] for severity in tally), Decimal())
    value = max(left, Decimal(floor)).quantize(Decimal("0.1"), ROUND_DOWN)
    terms = "".join(f" − {tally[severity]:,} × {POINTS[severity]} ({severity})" for severity in sorted(tally))
    working = (
        f"The worst open finding is {worst}, so the score lies from {floor} to {top}. "
        f"It is {top}{terms} = {str(left).replace('-', '−')}"
    )
    if value != left:
        working += f", held at {floor}" if left < floor else f", rounded down to {value}"
    return Score(value, f"{working}.", report.validation.is_partial)
