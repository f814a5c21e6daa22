"""What ReviewHub may do on GitHub for one repository, and what is wrong with a choice of that."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Self

from reviewhub.pulls.models import Label, Repository
from reviewhub.workflow.gathering import conventions_of

Trigger, Report = Repository.CiTrigger, Repository.StatusReport

_WORKFLOW_FILE = re.compile(r"[\w-][\w.-]*\.ya?ml", re.ASCII)
_INPUT_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)


class CredentialKind(Enum):
    NONE = auto()
    TOKEN = auto()
    APP = auto()


@dataclass(frozen=True)
class WriteSettings:
    writes: bool = False
    ci_trigger: str = ""
    ci_argument: str = ""
    ci_input: str = ""
    ready_label: str = ""
    status_report: str = ""

    @classmethod
    def of(cls, repository: Repository) -> Self:
        return cls(**{name: getattr(repository, name) for name in cls.__dataclass_fields__})

    @property
    def in_words(self) -> dict[str, str]:
        how = [Trigger(self.ci_trigger).label.lower()] if self.ci_trigger else ["not set"]
        how += [f"`{self.ci_argument}`"] if self.ci_argument else []
        how += [f"with the input `{self.ci_input}`"] if self.ci_input else []
        return {
            "Writing to GitHub": "on" if self.writes else "off",
            "How CI starts": " ".join(how),
            "Ready label": f"`{self.ready_label}`" if self.ready_label else "none",
            "Status report": Report(self.status_report).label.lower() if self.status_report else "none",
        }


def why_not_write(repository: Repository, credential: CredentialKind) -> str | None:
    if not repository.is_on_github:
        return "This repository is read from git, so there is nowhere to write to."
    if credential == CredentialKind.NONE:
        return "ReviewHub has no credential for GitHub. Give it a token or a GitHub App first."
    return None


def mistakes(
    wanted: WriteSettings, repository: Repository, credential: CredentialKind
) -> Iterator[tuple[str, str]]:
    """Each with its field. What is on already may stay on, although its credential has gone."""
    if wanted.writes and not repository.writes and (reason := why_not_write(repository, credential)):
        yield "writes", reason
    is_new_check = wanted.status_report == Report.CHECK != repository.status_report
    if is_new_check and credential != CredentialKind.APP:
        yield "status_report", "Only a GitHub App can make a check run. Choose the comment, or set up an App."
    if mistake := _in_ci_argument(wanted):
        yield "ci_argument", mistake
    if wanted.ci_input and not _INPUT_NAME.fullmatch(wanted.ci_input):
        yield "ci_input", "An input's name has only letters, digits, `-` and `_`, and starts with a letter."
    if wanted.ready_label and (mistake := _in_ready_label(wanted, repository)):
        yield "ready_label", mistake


def _in_ci_argument(wanted: WriteSettings) -> str | None:
    argument = wanted.ci_argument
    if wanted.ci_trigger == Trigger.LABEL:
        return _in_label(argument) if argument else "Name the label that starts CI."
    if wanted.ci_trigger == Trigger.COMMENT and not (argument and argument.isprintable()):
        return "Give the exact comment that starts CI on one line, such as `/ci run`."
    if wanted.ci_trigger == Trigger.DISPATCH and not _WORKFLOW_FILE.fullmatch(argument):
        return "Name the workflow's file without its folder, such as `ci.yml`."
    return None


def _in_ready_label(wanted: WriteSettings, repository: Repository) -> str | None:
    label, habits = wanted.ready_label.lower(), conventions_of(repository)
    starts_ci = wanted.ci_trigger == Trigger.LABEL and label == wanted.ci_argument.lower()
    if starts_ci or label == habits.ci_label:
        return "That label lets CI run, which only a person's click may do. Choose another."
    if label in habits.stage_labels:
        return "That label would itself change the stage. Choose another."
    return _in_label(wanted.ready_label)


def _in_label(name: str) -> str | None:
    fits = len(name) <= Label.LONGEST_NAME and name.isprintable()
    return None if fits else f"A label is one line of at most {Label.LONGEST_NAME} characters."
