"""Whether a list of parameters can take the arguments of a call, by Python's own rules."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache
from typing import Self

from tree_sitter import Node

from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.syntax import parse, text_of


class Flaw(Enum):
    SURPLUS = auto()
    UNKNOWN = auto()
    POSITIONAL_ONLY = auto()
    REPEATED = auto()
    MISSING = auto()


@dataclass(frozen=True)
class Fault:
    flaw: Flaw
    name: str = ""  # Of the keyword or the parameter.


@dataclass(frozen=True)
class Arguments:
    positional: int
    keywords: tuple[str, ...]
    unpacks_sequence: bool
    unpacks_mapping: bool

    @classmethod
    def of(cls, call: Node) -> Self:
        listed = nodes.field(call, "arguments")
        is_generator = listed is not None and listed.type == "generator_expression"
        given = [listed] if listed and is_generator else nodes.children(listed)
        keywords = tuple(nodes.name_of(each) for each in given if each.type == "keyword_argument")
        # The parser reads `*a.b()` as a call of `*a.b` at times, so the text decides.
        openings = [text_of(each)[:2] for each in given]
        starred = [opening for opening in openings if opening.startswith("*")]
        unpacks_sequence = any(opening != "**" for opening in starred)
        return cls(len(given) - len(keywords) - len(starred), keywords, unpacks_sequence, "**" in starred)


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    is_required: bool
    by_position: bool = True
    by_keyword: bool = True


@dataclass(frozen=True)
class Signature:
    parameters: tuple[Parameter, ...] = ()
    takes_any_positional: bool = False
    takes_any_keyword: bool = False

    @property
    def positional(self) -> list[Parameter]:
        return [parameter for parameter in self.parameters if parameter.by_position]

    @property
    def keywords(self) -> list[str]:
        return [parameter.name for parameter in self.parameters if parameter.by_keyword]

    def bound(self) -> "Signature | None":
        """Without `self`. None if there is no place for it, as in a function that only lives in a class."""
        if self.positional:
            return replace(self, parameters=self.parameters[1:])
        return self if self.takes_any_positional else None

    def faults(self, arguments: Arguments) -> Iterator[Fault]:
        if arguments.positional > len(self.positional) and not self.takes_any_positional:
            yield Fault(Flaw.SURPLUS)
        by_name = {parameter.name: parameter for parameter in self.parameters}
        filled = {parameter.name for parameter in self.positional[: arguments.positional]}
        for keyword in arguments.keywords:
            parameter = by_name.get(keyword)
            if parameter and parameter.by_keyword:
                if keyword in filled:
                    yield Fault(Flaw.REPEATED, keyword)
                filled.add(keyword)
            elif not self.takes_any_keyword:
                yield Fault(Flaw.POSITIONAL_ONLY if parameter else Flaw.UNKNOWN, keyword)
                filled.add(keyword)
        for parameter in self.parameters:
            may_be_unpacked = (parameter.by_position and arguments.unpacks_sequence) or (
                parameter.by_keyword and arguments.unpacks_mapping
            )
            if parameter.is_required and parameter.name not in filled and not may_be_unpacked:
                yield Fault(Flaw.MISSING, parameter.name)

    def covers(self, earlier: "Signature") -> bool:
        """Whether it surely takes every call that `earlier` took."""
        was_required = {parameter.name for parameter in earlier.parameters if parameter.is_required}
        kept = [parameter.name for parameter in self.positional[: len(earlier.positional)]]
        return (
            self.takes_any_positional >= earlier.takes_any_positional
            and self.takes_any_keyword >= earlier.takes_any_keyword
            and kept == [parameter.name for parameter in earlier.positional]
            and not (earlier.takes_any_positional and len(self.positional) > len(kept))
            and set(earlier.keywords) <= set(self.keywords)
            and all(each.name in was_required for each in self.parameters if each.is_required)
        )

    def __str__(self) -> str:
        def shown(parameter: Parameter) -> str:
            return parameter.name if parameter.is_required else f"{parameter.name}=..."

        leading = [shown(each) for each in self.parameters if not each.by_keyword]
        middle = [shown(each) for each in self.positional if each.by_keyword]
        trailing = [shown(each) for each in self.parameters if not each.by_position]
        star = ["*args"] if self.takes_any_positional else ["*"] * bool(trailing)
        rest = ["**kwargs"] * self.takes_any_keyword
        return f"({', '.join([*leading, *['/'] * bool(leading), *middle, *star, *trailing, *rest])})"


@lru_cache(maxsize=4_000)
def read_signature(parameters: str) -> Signature:
    """Takes the text of a parameter list, with its brackets."""
    (function,) = nodes.children(parse(f"def f{parameters}: pass"))
    found: list[Parameter] = []
    is_past_star = any_positional = any_keyword = False
    for node in nodes.children(nodes.field(function, "parameters")):
        text = text_of(node)
        if text == "/":
            found = [replace(parameter, by_keyword=False) for parameter in found]
        elif text.startswith("**"):
            any_keyword = True
        elif text.startswith("*"):
            is_past_star, any_positional = True, text != "*"
        else:
            name = text_of(next(iter(node.named_children), node))
            found.append(Parameter(name, nodes.field(node, "value") is None, by_position=not is_past_star))
    return Signature(tuple(found), any_positional, any_keyword)
