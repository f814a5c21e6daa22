"""Makes a rule of a project's own table."""

import re
from collections.abc import Callable, Iterable, Iterator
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
        f"{' '.join(spec.title.split()).rstrip('.')}.",
        "**It fires on:**",
        "\n".join(f"- {each}" for each in _triggers(spec)),
        *([f"**Stays quiet on:** a line that matches {_code(spec.unless)}."] if spec.unless else []),
        f"**Why it matters:** {spec.why}",
        f"**How to fix it:** {spec.how}",
    ]
    return Rule(rule_id, Severity.P2, "\n\n".join(paragraphs), partial(check, spec), needs)


def _triggers(spec: RuleSpec) -> Iterator[str]:
    forbidden_things = {
        "a line that matches": spec.text,
        "a string that matches": spec.strings,
        "a call of": spec.calls,
        "an import of": spec.imports,
    }
    yield from (f"{words} {_any_of(each)}" for words, each in forbidden_things.items() if each)
    for shape in spec.code:
        terms = "".join(f", where {name} matches {_code(wanted)}" for name, wanted in shape.where.items())
        yield f"code like {_code(shape.pattern)}{terms}"
    for each in spec.companions:
        symbols = f"{_any_of(each.symbols)} in " if each.symbols else ""
        change = "a new file in " if each.only_new_files else f"a change to {symbols}"
        yield f"{change}{_any_of(each.paths)}, with no change to {_any_of(each.needs)}"
    demands = {
        "a title": spec.title_needs,
        "a description": spec.description_needs,
        "a commit message": spec.commits_need,
    }
    yield from (f"{words} that does not match {_code(wanted)}" for words, wanted in demands.items() if wanted)


def _any_of(items: Iterable[str]) -> str:
    return " or ".join(map(_code, items))


def _code(text: str) -> str:
    """A Markdown code span, fenced by more backticks than it holds."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " * ("`" in text)
    return f"{fence}{padding}{' '.join(text.splitlines())}{padding}{fence}"
