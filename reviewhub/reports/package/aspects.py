"""The part of the detailed review that a rule belongs to, whoever's rule it is."""

import re
from enum import StrEnum

from reviewhub.analysis.report import Finding, FindingSource


class Aspect(StrEnum):
    ARCHITECTURE = "Architecture"
    CORRECTNESS = "Correctness"
    QUALITY = "Code quality"
    TESTS = "Tests"
    SECURITY = "Security"
    PERFORMANCE = "Performance"
    DOCS = "Docs"


_UPKEEP = {"code/debug-leftover", "code/private-path", "code/todo-in-config"}
# Each must match a whole word of the id. Those with digits are the codes of ruff, flake8 and bandit.
_WORDS = {
    Aspect.ARCHITECTURE: r"arch|architecture|design|layers?|layering|policy|tid\d+",
    Aspect.CORRECTNESS: r"code|correctness|bugs?|bugprone|suspicious|(?:f|b0|b9|e9|ple)\d+",
    Aspect.QUALITY: r"style|pr|lint|quality|maintainability|readability",
    Aspect.TESTS: r"tests?|testing|pt\d+",
    Aspect.SECURITY: r"security|secrets?|cwe|cve|injection|xss|(?:s|b[1-7])\d+",
    Aspect.PERFORMANCE: r"perf\d*|performance|bench|benchmarks?",
    Aspect.DOCS: r"docs?|documentation|docstrings?|(?:d|doc)\d+",
}


def aspect_of_rule(rule: str) -> Aspect | None:
    """By the first word of its id that names one."""
    if rule in _UPKEEP:
        return Aspect.QUALITY
    named = (
        aspect
        for word in re.findall(r"[a-z0-9]+", rule.lower())
        for aspect, pattern in _WORDS.items()
        if re.fullmatch(pattern, word)
    )
    return next(named, None)


def aspect_of(finding: Finding) -> Aspect:
    is_about_behaviour = finding.severity.is_blocking or finding.source is FindingSource.MODEL
    return aspect_of_rule(finding.rule) or (Aspect.CORRECTNESS if is_about_behaviour else Aspect.QUALITY)
