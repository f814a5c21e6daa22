"""The parts of SARIF 2.1.0 that we read, with the standard's names and defaults."""

import json
from typing import Annotated, Any, Literal, TypeVar

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel
from pydantic.dataclasses import dataclass

from reviewhub.analysis.wording import as_code
from reviewhub.errors import BadInput
from reviewhub.git.text import decode_saved

# Tiny objects take many times their size in memory. Real output has one for every 40 bytes or more.
MOST_OBJECTS = 1_500_000

Level = Literal["error", "warning", "note", "none"]
_Item = TypeVar("_Item")
Many = Annotated[tuple[_Item, ...], Field(fail_fast=True)]
_CONFIG = ConfigDict(alias_generator=to_camel, defer_build=True)


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Message:
    text: str = ""
    markdown: str = ""
    id: str = ""
    arguments: Many[str] = ()


@dataclass(frozen=True, slots=True, config=_CONFIG)
class ArtifactLocation:
    uri: str = ""
    uri_base_id: str = ""
    index: int = -1


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Artifact:
    location: ArtifactLocation = ArtifactLocation()


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Region:
    start_line: int = 0
    end_line: int = 0
    end_column: int = 0


@dataclass(frozen=True, slots=True, config=_CONFIG)
class PhysicalLocation:
    artifact_location: ArtifactLocation = ArtifactLocation()
    region: Region = Region()


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Location:
    physical_location: PhysicalLocation = PhysicalLocation()


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Properties:
    security_severity: object = Field(default=None, validation_alias="security-severity")


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Configuration:
    level: Level | None = None


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Rule:
    id: str = ""
    guid: str = ""
    short_description: Message = Message()
    full_description: Message = Message()
    message_strings: dict[str, Message] = Field(default_factory=dict, fail_fast=True)
    default_configuration: Configuration = Configuration()
    help_uri: str = ""
    properties: Properties = Properties()


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Component:
    name: str = ""
    guid: str = ""
    version: str = ""
    semantic_version: str = ""
    rules: Many[Rule] = ()
    global_message_strings: dict[str, Message] = Field(default_factory=dict, fail_fast=True)


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Tool:
    driver: Component
    extensions: Many[Component] = ()


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Reference:
    """To a rule, or to the component that holds it."""

    id: str = ""
    guid: str = ""
    index: int = -1


@dataclass(frozen=True, slots=True, config=_CONFIG)
class RuleReference(Reference):
    tool_component: Reference = Reference()


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Suppression:
    status: str = "accepted"


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Fix:
    description: Message = Message()


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Provenance:
    invocation_index: int = 0


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Result:
    rule_id: str = ""
    rule_index: int = -1
    rule: RuleReference = RuleReference()
    kind: str = "fail"
    level: Level | None = None
    message: Message = Message()
    locations: Many[Location] = ()
    suppressions: Many[Suppression] = ()
    baseline_state: str = ""
    fixes: Many[Fix] = ()
    provenance: Provenance = Provenance()
    properties: Properties = Properties()


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Notification:
    level: Level = "warning"
    message: Message = Message()


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Override:
    descriptor: RuleReference = RuleReference()
    configuration: Configuration = Configuration()


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Invocation:
    execution_successful: bool = True
    tool_execution_notifications: Many[Notification] = ()
    tool_configuration_notifications: Many[Notification] = ()
    rule_configuration_overrides: Many[Override] = ()


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Run:
    tool: Tool
    results: Many[Result] | None = None  # None if the tool never began its analysis.
    artifacts: Many[Artifact] = ()
    invocations: Many[Invocation] = ()
    original_uri_base_ids: dict[str, ArtifactLocation] = Field(default_factory=dict, fail_fast=True)
    automation_details: Reference = Reference()


@dataclass(frozen=True, slots=True, config=_CONFIG)
class Log:
    version: Literal["2.1.0"]
    runs: Many[Run]


def parse(raw: bytes) -> Log:
    text = decode_saved(raw, errors="replace")
    if text.count("{") + text.count("[") > MOST_OBJECTS:
        raise BadInput(f"The file has over {MOST_OBJECTS:,} objects. Run the tool on the changed files only.")
    try:
        return TypeAdapter(Log).validate_python(json.loads(text, object_hook=_without_nulls))
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        place = as_code(ascii(".".join(map(str, problem["loc"])))[1:-1] or "the top", 200)
        reason = "Input should be an object" if problem["type"] == "dataclass_type" else problem["msg"]
        raise BadInput(f"This is not SARIF 2.1.0. At {place}: {reason}.") from None
    except RecursionError:
        raise BadInput("The file is nested too deeply to be SARIF.") from None
    except ValueError as error:
        raise BadInput(f"The body is not JSON ({error}). Send the file with `--data-binary @FILE`.") from None


def _without_nulls(members: dict[str, Any]) -> dict[str, Any]:
    """Tools write null for what they leave out."""
    return {name: value for name, value in members.items() if value is not None}
