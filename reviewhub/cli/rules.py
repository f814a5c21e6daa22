"""`reviewhub rules`: the rules and their help, with no database."""

import argparse
import json
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from reviewhub.analysis.rule import Rule
from reviewhub.analysis.rules import RULES
from reviewhub.analysis.secrets import mask
from reviewhub.analysis.standards import standards_from
from reviewhub.analysis.standards.mistakes import closest
from reviewhub.cli.arguments import Parser
from reviewhub.cli.streams import write
from reviewhub.errors import BadInput
from reviewhub.limits import Limits
from reviewhub.reports.prose import printable

_WIDEST_PAGE = 100


def run(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    used, unused = tuple(RULES.values()), []
    if options.standards is not None:
        standards = standards_from(options.standards, Limits.from_environment())
        used, unused = standards.rules, standards.unused_rules

    if options.rule is None:
        rules = sorted(used, key=lambda rule: rule.id)
        data: object = {"rules": [_as_dict(rule, is_on=True) for rule in rules]}
        lines = _listing(rules)
    else:
        rule = _named(options.rule, [*used, *unused])
        data, lines = _as_dict(rule, is_on=rule in used), _help_page(rule, is_on=rule in used)
    text = json.dumps(data, indent=2) if options.format == "json" else "\n".join(map(printable, lines))
    write(f"{text}\n")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = Parser(prog="reviewhub rules", description="List the rules, or explain one.", allow_abbrev=False)
    parser.add_argument("rule", nargs="?", metavar="RULE", help="a rule's id, for its help page")
    parser.add_argument("--standards", metavar="PACK|FILE", help="default: every built-in rule")
    parser.add_argument("--format", choices=["text", "json"], default="text", help="default: text")
    return parser


def _named(rule_id: str, rules: Sequence[Rule]) -> Rule:
    by_id = {rule.id: rule for rule in rules}
    if rule_id in by_id:
        return by_id[rule_id]
    close = closest(rule_id, by_id, cutoff=0.75)
    advice = f"Did you mean `{close}`?" if close else "For a pack's or a file's own rule, add --standards."
    raise BadInput(f"There is no rule {rule_id!r}. {advice} `reviewhub rules` lists them.")


def _as_dict(rule: Rule, *, is_on: bool) -> dict[str, Any]:
    return {
        "id": rule.id,
        "enabled": is_on,
        "built_in": rule.id in RULES,
        "severity": rule.severity.value,
        "summary": mask(rule.summary),
        "paths": list(rule.paths.include),
        "exclude": list(rule.paths.exclude),
        "help": mask(rule.help),
    }


def _listing(rules: Sequence[Rule]) -> Iterator[str]:
    width = max((len(rule.id) for rule in rules), default=0)
    yield from (f"{rule.id:{width}}  {rule.severity}  {mask(rule.summary)}" for rule in rules)


def _help_page(rule: Rule, *, is_on: bool) -> Iterator[str]:
    yield f"{rule.id} ({rule.severity} {rule.severity.label}{'' if is_on else ', off in these standards'})"
    for label, globs in {"Only in": rule.paths.include, "Not in": rule.paths.exclude}.items():
        if globs:
            yield f"{label}: {' '.join(globs)}"
    yield ""
    width = min(shutil.get_terminal_size().columns, _WIDEST_PAGE)
    for line in mask(rule.help).split("\n"):
        plain = line.replace("**", "", 2) if line.startswith("**") else line
        yield from textwrap.wrap(plain, width, break_long_words=False, break_on_hyphens=False) or [""]
