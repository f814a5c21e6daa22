"""Turns the text of a standards file, and of the packs below it, into rules."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import TypeVar

from pydantic import ValidationError

from reviewhub.analysis.checklists import Checklist
from reviewhub.analysis.data_formats import load_toml
from reviewhub.analysis.fingerprints import digest
from reviewhub.analysis.globs import PathFilter
from reviewhub.analysis.rule import Rule
from reviewhub.analysis.rules import RULES
from reviewhub.analysis.standards import mistakes, own_rules
from reviewhub.analysis.standards.mistakes import BadStandards, mistake
from reviewhub.analysis.standards.schema import AreaSpec, FileSpec, RuleSpec, Table, WorkflowSpec

FILE_NAME = ".reviewhub.toml"
DEFAULT_PACK = "default"
PACKS = (DEFAULT_PACK, "ml-research", "sparse-vllm", "vllm")

_RULE_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}(?:/[a-z0-9][a-z0-9_-]{0,49})?")
_FOR_EVERY_RULE = frozenset({"enabled", "severity", "paths", "exclude"})
_NO_PART_OF_THE_SEARCH = {"enabled", "severity", "title", "why", "how"}

T = TypeVar("T", bound=Table)


@dataclass(frozen=True)
class Standards:
    name: str
    rules: tuple[Rule, ...]
    checklists: tuple[Checklist, ...] = ()
    areas: Mapping[str, AreaSpec] = field(default_factory=dict)
    workflow: WorkflowSpec = field(default_factory=WorkflowSpec)
    fingerprint: str = ""  # Equal for standards that review alike, however they are written.
    # By rule, a digest of what it looks for and where. While that holds, its findings can be compared.
    searches: Mapping[str, str] = field(default_factory=dict)
    switched_off: tuple[Rule, ...] = ()
    priorities: tuple[str, ...] = ()  # For a model. No rule reads them, so they are not in `fingerprint`.

    @property
    def unused_rules(self) -> list[Rule]:
        """Those that are switched off, and the built-in ones that only another pack switches on."""
        known = {**RULES, **{rule.id: rule for rule in self.switched_off}}
        used = {rule.id for rule in self.rules}
        return [rule for rule_id, rule in sorted(known.items()) if rule_id not in used]


def load_pack(name: str, off: frozenset[str] = frozenset()) -> Standards:
    if name not in PACKS:
        raise BadStandards(f"There is no pack called {name!r}. {mistakes.suggestion(name, PACKS)}")
    return _build_pack(name, off)


@lru_cache(maxsize=32)
def parse_standards(text: str, origin: str = FILE_NAME, off: frozenset[str] = frozenset()) -> Standards:
    """`origin` names the text in a `BadStandards`. The rules in `off` are read as if it said "off"."""
    return _build(_read(text, origin, implied_pack=DEFAULT_PACK), origin, off)


@lru_cache(maxsize=32)
def _build_pack(name: str, off: frozenset[str]) -> Standards:
    return _build(_pack(name), name, off)


@cache
def _pack(name: str) -> FileSpec:
    text = files("reviewhub.analysis").joinpath("packs", f"{name}.toml").read_text(encoding="utf-8")
    return _read(text, name, implied_pack=None)


def _read(text: str, origin: str, *, implied_pack: str | None) -> FileSpec:
    try:
        spec = FileSpec.model_validate(load_toml(text))
    except ValidationError as error:
        raise mistakes.from_validation(origin, error) from None
    except RecursionError:
        raise BadStandards(f"{origin} is nested too deeply. Is this the right file?") from None
    except ValueError as error:
        raise mistakes.from_toml(origin, text, error) from None
    parent = implied_pack if spec.extends is None else spec.extends
    if parent is None:
        return spec
    if parent not in PACKS:
        advice = f"there is no pack called {parent!r}. {mistakes.suggestion(parent, PACKS)}"
        raise mistake(origin, ["extends"], advice)
    below = _pack(parent)
    return spec.model_copy(
        update={
            "priorities": _overlay(below, spec).priorities,
            "rules": _overlay_each(below.rules, spec.rules),
            "checklists": _overlay_each(below.checklists, spec.checklists),
            "areas": _overlay_each(below.areas, spec.areas),
            "workflow": _overlay(below.workflow, spec.workflow),
        }
    )


def _overlay_each(below: Mapping[str, T], above: Mapping[str, T]) -> dict[str, T]:
    return {**below, **{name: _overlay(below.get(name, table), table) for name, table in above.items()}}


def _overlay(below: T, above: T) -> T:
    """A key that is written replaces the one below."""
    return below.model_copy(update={key: getattr(above, key) for key in above.model_fields_set})


def _build(spec: FileSpec, origin: str, off: frozenset[str]) -> Standards:
    rules = [_rule(rule_id, spec, origin) for rule_id in spec.rules]
    used = tuple(rule for rule in rules if spec.rules[rule.id].enabled and rule.id not in off)
    searches = {
        rule.id: digest(spec.rules[rule.id].model_dump(exclude=_NO_PART_OF_THE_SEARCH)) for rule in used
    }
    checklists = {name: each for name, each in spec.checklists.items() if each.enabled}
    return Standards(
        name=origin,
        rules=used,
        checklists=tuple(
            Checklist(name, PathFilter(each.paths, each.exclude), each.questions, each.commands)
            for name, each in checklists.items()
        ),
        areas={name: area for name, area in spec.areas.items() if area.enabled},
        workflow=spec.workflow,
        fingerprint=digest(
            sorted(
                (rule.id, rule.severity, searches[rule.id], _wording(spec.rules[rule.id])) for rule in used
            ),
            sorted(each.model_dump_json() for each in checklists.values()),
        ),
        searches=searches,
        switched_off=tuple(rule for rule in rules if rule.id not in searches),
        priorities=spec.priorities,
    )


def _wording(spec: RuleSpec) -> tuple[str, ...]:
    return spec.title, spec.why, spec.how


def _rule(rule_id: str, file: FileSpec, origin: str) -> Rule:
    spec, key = file.rules[rule_id], ["rules", rule_id]
    own_keys = sorted(spec.model_fields_set - _FOR_EVERY_RULE)
    if rule_id in RULES and own_keys:
        advice = (
            "a built-in rule takes only enabled, severity, paths and exclude. Give your own rule a new id"
        )
        raise mistake(origin, [*key, own_keys[0]], advice)
    if rule_id not in RULES and not own_keys:
        close = mistakes.closest(rule_id, {*RULES, *file.rules} - {rule_id})
        advice = f"Did you mean `{close}`?" if close else "`reviewhub rules` lists them."
        raise mistake(origin, key, f"there is no such rule. {advice}")
    rule = RULES.get(rule_id) or _own_rule(rule_id, spec, origin)
    return replace(rule, severity=spec.severity or rule.severity, paths=PathFilter(spec.paths, spec.exclude))


def _own_rule(rule_id: str, spec: RuleSpec, origin: str) -> Rule:
    key = ["rules", rule_id]
    if not _RULE_ID.fullmatch(rule_id):
        raise mistake(origin, key, 'write an id in lower case with hyphens, such as "team/no-sleep"')
    if len(kinds := own_rules.kinds_of(spec)) != 1:
        trouble = "these checks cannot share a rule" if kinds else "the rule looks for nothing"
        raise mistake(origin, key, f"{trouble}. Give it one of: {own_rules.KINDS_IN_WORDS}")
    for name in ("title", "why", "how"):
        if not getattr(spec, name):
            raise mistake(origin, [*key, name], "your own rule needs a title, a why and a how. Add it")
    return own_rules.build(rule_id, spec)
