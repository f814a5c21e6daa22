"""Finds the first syntax error in JSON, YAML or TOML."""

import json
import re
import tomllib
from dataclasses import dataclass
from typing import Any

from reviewhub.analysis.paths import Language

_DEEPEST_YAML = 500  # libyaml's time grows with the square of the depth.
# tomllib's time and memory grow with the square of the parts in a dotted key.
_VERY_DEEP_KEY = re.compile(r"""(?:\.[ \t]*(?:[\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*){100}""")
_TOML_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")


@dataclass(frozen=True)
class ParseError:
    line: int
    message: str


def first_error(text: str, language: Language) -> ParseError | None:
    """Raises `RecursionError` when the text nests too deeply to tell."""
    checks = {Language.JSON: _json_error, Language.YAML: _yaml_error, Language.TOML: _toml_error}
    return checks[language](text)


def load_toml(text: str) -> dict[str, Any]:
    """Raises `RecursionError` for a key that is too deep to read."""
    if _VERY_DEEP_KEY.search(text):
        raise RecursionError
    return tomllib.loads(text)


def _json_error(text: str) -> ParseError | None:
    try:
        json.loads(text, parse_int=str)  # `int` refuses very long numbers, which are valid JSON.
    except json.JSONDecodeError as error:
        return ParseError(error.lineno, error.msg)
    return None


def _toml_error(text: str) -> ParseError | None:
    try:
        load_toml(text)
    except ValueError as error:
        position = _TOML_POSITION.search(str(error))
        line = int(position[1]) if position and position[1] else text.count("\n") + 1
        return ParseError(line, _TOML_POSITION.sub("", str(error)))
    return None


def _yaml_error(text: str) -> ParseError | None:
    """Reads events and builds nothing, so a tool's own tags pass and aliases are never expanded."""
    import yaml  # Slow to load, and most changes have none.

    depth, anchors = 0, set()
    try:
        for event in yaml.parse(text, yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST_YAML:
                raise RecursionError
            if isinstance(event, yaml.AliasEvent) and event.anchor not in anchors:
                line = event.start_mark.line + 1 if event.start_mark else 1
                return ParseError(line, f"the alias `*{event.anchor}` has no anchor")
            if isinstance(event, yaml.NodeEvent):
                anchors.add(event.anchor)
    except yaml.MarkedYAMLError as error:
        return ParseError(
            error.problem_mark.line + 1 if error.problem_mark else 1, error.problem or "invalid"
        )
    except yaml.YAMLError:
        return ParseError(1, "the file holds a control character")
    return None
