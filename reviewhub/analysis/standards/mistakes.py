"""Says what is wrong with a standards file: the key, and what to write instead."""

import difflib
import json
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from reviewhub.analysis.secrets import mask
from reviewhub.analysis.standards import schema
from reviewhub.analysis.wording import listing, shorten
from reviewhub.errors import BadInput

Key = Sequence[str | int]

_MOST_SHOWN = 3
_TABLES: dict[str | int, type[schema.Table]] = {
    "rules": schema.RuleSpec,
    "checklists": schema.ChecklistSpec,
    "areas": schema.AreaSpec,
    "workflow": schema.WorkflowSpec,
    "code": schema.CodeSpec,
    "companions": schema.CompanionSpec,
}
_QUOTES = 'Write `key = "text"`, with the text in quotes and every bracket closed.'
# What the line that TOML refuses may show, and what to do about it.
_SLIPS = {
    r"^\s*```": "Remove the Markdown fences around the file.",
    r"[\xa0\u2000-\u200b\u202f\u3000\ufeff]": "The line has a no-break or invisible space. Type it again.",
    r"[\u2018\u2019\u201c\u201d]": "The line has curly quotes. Use straight ones.",
    r"^\s*\[*[\w.-]+/": 'A rule\'s id needs quotes, as in [rules."pr/size"].',
    r'".*\\': "A pattern with backslashes needs single quotes.",
}
_BELONGS_AT_THE_TOP = "this key belongs at the top of the file. Move it above the first [table]"
_BAD_NUMBER = ("int_type", "int_parsing", "int_from_float", "greater_than_equal", "less_than_equal")
_ADVICE = {
    "missing": "this key is required. Add it",
    "string_type": "this must be text. Put it in quotes",
    "string_too_short": "this is empty. Fill it in",
    "string_pattern_mismatch": "this holds a NUL character. Remove it",
    "too_short": "this is empty. List at least one path",
    "bool_parsing": "this must be true or false",
    "bool_type": "this must be true or false",
    "dict_type": "this must be a table, written with single brackets and a name",
    "model_type": "this must be a table of keys",
}


class BadStandards(BadInput):
    def __init__(self, message: str) -> None:
        """The message may quote the file, and is stored and shown."""
        super().__init__("".join(each if each.isprintable() else " " for each in mask(message)))


def mistake(origin: str, key: Key, advice: str) -> BadStandards:
    return BadStandards(f"{origin}: {_at(key, advice)}")


def from_toml(origin: str, text: str, error: ValueError) -> BadStandards:
    position = re.search(r"\(at line (\d+), column \d+\)$", str(error))
    line = text.split("\n")[int(position[1]) - 1] if position else ""
    if re.match("Cannot (?:overwrite|declare|redefine|mutate)|Duplicate", str(error)):
        advice = "Give each key and each [table] once."
    else:
        advice = next((advice for sign, advice in _SLIPS.items() if re.search(sign, line)), _QUOTES)
    return BadStandards(f"{origin} is not valid TOML: {shorten(mask(str(error)))}. {advice}")


def from_validation(origin: str, error: ValidationError) -> BadStandards:
    # An unknown key comes first, since it is often a misspelling of the one that is missing.
    errors = sorted(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    sentences = [_at(each["loc"], _advice(each)) for each in errors[:_MOST_SHOWN]]
    more = f" And {len(errors) - _MOST_SHOWN} more." if len(errors) > _MOST_SHOWN else ""
    return BadStandards(f"{origin}: {' '.join(sentences)}{more}")


def suggestion(word: str, known: Collection[str]) -> str:
    if close := closest(word, known):
        return f"Did you mean `{close}`?"
    return f"Use one of {listing(known, most=None)}."


def closest(word: str, known: Collection[str], cutoff: float = 0.6) -> str | None:
    same_ending = [each for each in known if each.endswith(f"/{word}")]
    return next(iter(same_ending or difflib.get_close_matches(word[:100].lower(), known, 1, cutoff)), None)


def _advice(error: Mapping[str, Any]) -> str:
    if error["loc"][1:] and error["loc"][-1] == "extends":
        return _BELONGS_AT_THE_TOP
    if error["type"] == "string_too_long":
        return f"this is too long. Keep it to {error['ctx']['max_length']:,} characters"
    if error["type"] in _BAD_NUMBER:
        unit = error["loc"][-1].rpartition("_")[2]  # Such a key ends in `_days` or `_hours`.
        return f"give a whole number of {unit}, from 1 to {schema.LONGEST_DURATION:,}"
    if error["type"] == "extra_forbidden":
        *parents, unknown = error["loc"]
        name = parents[2] if len(parents) > 2 else next(iter(parents), "")
        known = _TABLES.get(name, schema.FileSpec).model_fields
        if parents and unknown in schema.FileSpec.model_fields:
            return _BELONGS_AT_THE_TOP
        return f"there is no such key. {suggestion(str(unknown), known)}"
    return _ADVICE.get(error["type"]) or str(error["msg"]).removeprefix("Value error, ")


def _at(key: Key, advice: str) -> str:
    parts = (
        f"[{part + 1}]" if isinstance(part, int) else f".{_as_toml(part)}" for part in key if part != "[key]"
    )
    sentence = " ".join(advice.split())
    return f"`{shorten(''.join(parts)[1:])}`: {shorten(sentence, 600)}{'.' * (sentence[-1] not in '.?')}"


def _as_toml(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name) else json.dumps(name)
