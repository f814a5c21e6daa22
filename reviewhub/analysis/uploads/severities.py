"""What a result weighs. Tools mean very different things by `error`, so by itself it never blocks."""

from reviewhub.analysis.report import Severity
from reviewhub.analysis.uploads.sarif import Level

_BY_LEVEL = {"error": Severity.P2, "warning": Severity.P2, "note": Severity.P3, "none": Severity.P3}
_LEAST_SCORES = {Severity.P0: 9.0, Severity.P1: 7.0, Severity.P2: 4.0, Severity.P3: 0.1}
_NAMED_SCORES = {severity.label.lower(): score for severity, score in _LEAST_SCORES.items()}


def weigh(level: Level, security_severity: object, chosen: Severity | None) -> Severity:
    """`chosen` is the weight of an error, and the most that anything weighs."""
    score = _as_score(security_severity)
    if rated := next((severity for severity, least in _LEAST_SCORES.items() if score >= least), None):
        return max(rated, chosen or Severity.P1)
    if chosen is None:
        return _BY_LEVEL[level]
    return chosen if level == "error" else max(_BY_LEVEL[level], chosen)


def _as_score(value: object) -> float:
    if not isinstance(value, str | int | float):
        return 0
    try:
        return _NAMED_SCORES.get(str(value).lower()) or float(str(value))
    except ValueError:
        return 0
