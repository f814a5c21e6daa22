"""Makes a rule of a project's own table."""

from collections.abc import Callable, Iterable
from functools import partial

from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, Rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.standards import companions, forbidden, required
from reviewhub.analysis.standards.schema import RuleSpec

Kind = tuple[Callable[[RuleSpec, Scope], Iterable[Problem]], Needs]

_KINDS: dict[tuple[str, ...], Kind] = {
    ("text", "strings", "code", "calls", "imports"): (forbidden.check, Needs.LINES),
    ("companions",): (companions.check, Needs.LINES),
    ("title_needs", "description_needs"): (required.check_description, Needs.DESCRIPTION),
    ("commits_need",): (required.check_commits, Needs.COMMITS),
}
KINDS_IN_WORDS = "; ".join(" or ".join(keys) for keys in _KINDS)


def kinds_of(spec: RuleSpec) -> list[Kind]:
    return [kind for keys, kind in _KINDS.items() if any(getattr(spec, key) for key in keys)]


def build(rule_id: str, spec: RuleSpec) -> Rule:
    ((check, needs),) = kinds_of(spec)
    paragraphs = [
        f"{spec.title.rstrip('.')}.",
        f"**Why it matters:** {spec.why}",
        f"**How to fix it:** {spec.how}",
    ]
    return Rule(rule_id, Severity.P2, "\n\n".join(paragraphs), partial(check, spec), needs)
