"""The shape of a standards file."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from reviewhub.analysis import globs
from reviewhub.analysis.patterns import compile_pattern
from reviewhub.analysis.python import shapes
from reviewhub.analysis.report import Severity

LONGEST_DURATION = 3_650
_LEVELS = {name.lower(): level for level in Severity for name in (level.value, level.label)}


def _regex(text: str) -> str:
    if "\b" in text:
        raise ValueError(r"in double quotes, \b is a backspace. Put the pattern in single quotes")
    try:
        compile_pattern(text)
    except ValueError as error:
        raise ValueError(
            f"this pattern cannot be used ({error}). Patterns are RE2's, with no lookaround or "
            "backreferences; in single quotes, a backslash needs no doubling"
        ) from None
    return text


def _glob(text: str) -> str:
    if re.search(r"\w\\\w", text):
        raise ValueError(f"write folders with / on every system, as in {text.replace(chr(92), '/')!r}")
    if re.search(r"[,;] |\n|\{.*,.*\}", text):
        raise ValueError("give each pattern by itself in a list, as in ['src/', 'lib/']")
    text = text.removeprefix(".") if text.startswith("./") else text
    try:
        globs.matches((text,), "")
    except (ValueError, re.error):
        raise ValueError(
            f"{text!r} is no path pattern. Write it as in .gitignore, such as 'src/**'"
        ) from None
    return text


def _not_only_exceptions(patterns: tuple[str, ...]) -> tuple[str, ...]:
    if patterns and all(each.startswith(("!", "#")) for each in patterns):
        raise ValueError("these match no file. Put '*' first, or list what to leave out under `exclude`")
    return patterns


def _dotted(name: str) -> str:
    if not re.fullmatch(r"[\w.*?\[\]!-]+", name):
        raise ValueError("write one dotted name, such as 'time.sleep' or 'torch.cuda.*'")
    return name


def _with_a_word(name: str) -> str:
    if not any(map(str.isalnum, name)):
        raise ValueError("a name needs a letter or a digit. Rename it")
    return name


def _severity(value: object) -> Severity:
    if (level := _LEVELS.get(str(value).strip().lower())) is None:
        raise ValueError(f"{value!r} is no severity. Use P0, P1, P2 or P3")
    return level


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


Text = Annotated[str, Field(min_length=1, max_length=2_000, pattern=r"^[^\x00]*$")]
Name = Annotated[Text, Field(max_length=200), AfterValidator(_with_a_word)]
Regex = Annotated[Text, AfterValidator(_regex)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_as_list)]
DottedNames = Annotated[tuple[Annotated[Text, AfterValidator(_dotted)], ...], BeforeValidator(_as_list)]
Regexes = Annotated[tuple[Regex, ...], BeforeValidator(_as_list)]
Glob = Annotated[Text, AfterValidator(_glob)]
Globs = Annotated[tuple[Glob, ...], BeforeValidator(_as_list), AfterValidator(_not_only_exceptions)]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class CodeSpec(Table):
    pattern: Annotated[Text, AfterValidator(shapes.checked)]
    where: dict[str, Regex] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: object) -> object:
        return {"pattern": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _names_its_variables(self) -> "CodeSpec":
        for name in self.where.keys() - set(re.findall(r"(?<!\$)\$([A-Z][A-Z0-9_]*)", self.pattern)):
            raise ValueError(
                f"`where` names {name}, but the pattern has no ${name}. Write names without the $"
            )
        return self


class CompanionSpec(Table):
    paths: Annotated[Globs, Field(min_length=1)]
    needs: Annotated[Globs, Field(min_length=1)]
    symbols: DottedNames = ()
    only_new_files: bool = False


class RuleSpec(Table):
    enabled: bool = True
    severity: Annotated[Severity, BeforeValidator(_severity)] | None = None
    paths: Globs = ()
    exclude: Globs = ()

    # The rest defines a project's own rule.
    title: Name = ""
    why: Text = ""
    how: Text = ""
    text: Regexes = ()
    strings: Regexes = ()
    code: Annotated[tuple[CodeSpec, ...], BeforeValidator(_as_list)] = ()
    calls: DottedNames = ()
    imports: DottedNames = ()
    unless: Regex = ""
    companions: Annotated[tuple[CompanionSpec, ...], BeforeValidator(_as_list)] = ()
    title_needs: Regex = ""
    description_needs: Regex = ""
    commits_need: Regex = ""

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, value: Any) -> object:
        if isinstance(value, dict):
            return value
        word = str(value).strip().lower()
        if word in {"on", "true", "off", "false"}:
            return {"enabled": word in {"on", "true"}}
        if word in _LEVELS:
            return {"severity": word}
        raise ValueError(f'{value!r} says nothing about a rule. Use "on", "off", a severity or a table')


class ChecklistSpec(Table):
    enabled: bool = True
    paths: Globs = ()
    exclude: Globs = ()
    questions: Texts = ()
    commands: Texts = ()


class AreaSpec(Table):
    enabled: bool = True
    spellings: Texts = ()
    paths: Globs = ()
    title_tags: Texts = ()
    labels: Texts = ()


Duration = Annotated[int, Field(ge=1, le=LONGEST_DURATION)]


class WorkflowSpec(Table):
    draft_markers: Texts | None = None
    hold_labels: Texts | None = None
    rfc_label: Name | None = None
    action_label: Name | None = None
    ci_label: Name | None = None
    required_checks: Texts | None = None
    optional_checks: Texts | None = None
    permission_checks: Texts | None = None
    ci_timeout_hours: Duration | None = None
    patience_days: Duration | None = None
    due_days: Duration | None = None
    overdue_days: Duration | None = None
    stale_days: Duration | None = None
    closure_days: Duration | None = None
    stale_label: Name | None = None
    stale_exempt_labels: Texts | None = None
    needs_code_owners: bool | None = None
    edits_outdate_approvals: bool | None = None
    pushes_answer: bool | None = None
    conflicts_hide: bool | None = None


class FileSpec(Table):
    extends: str | None = None
    priorities: Texts = ()
    rules: dict[str, RuleSpec] = {}
    checklists: dict[Name, ChecklistSpec] = {}
    areas: dict[Name, AreaSpec] = {}
    workflow: WorkflowSpec = WorkflowSpec()
