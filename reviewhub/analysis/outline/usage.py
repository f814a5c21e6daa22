"""What a test must know to call a piece of code, as plain values. Their texts are the change's own."""

from dataclasses import dataclass
from enum import StrEnum


class Passing(StrEnum):
    POSITION = "position"
    KEYWORD = "keyword"
    REST = "rest"  # `*args` or `**kwargs`, whose name holds the stars.


class Access(StrEnum):
    DIRECT = "direct"  # A function, a static method or a class method.
    CONSTRUCT = "construct"
    METHOD = "method"
    CALL_INSTANCE = "call-instance"
    GET = "get"
    SET = "set"


class Returns(StrEnum):
    VALUE = "value"
    COROUTINE = "coroutine"
    GENERATOR = "generator"
    ASYNC_GENERATOR = "async-generator"
    CONTEXT = "context"
    ASYNC_CONTEXT = "async-context"


@dataclass(frozen=True)
class Parameter:
    name: str
    passing: Passing = Passing.KEYWORD
    annotation: str = ""
    default: str = ""


@dataclass(frozen=True, kw_only=True)
class Error:
    """One `raise` statement."""

    name: str  # Dotted. It starts with the last part of `origin`.
    origin: str | None  # The dotted name to import. Empty for a built-in, and None if it is not known.
    line: int
    conditions: tuple[str, ...] = ()  # Outermost first.
    message: str = ""  # As written, with its placeholders.


@dataclass(frozen=True)
class Collaborator:
    target: str  # Where the code looks it up, which is what `mock.patch` takes.
    line: int


@dataclass(frozen=True, kw_only=True)
class Call:
    access: Access
    returns: Returns = Returns.VALUE
    has_result: bool = True
    parameters: tuple[Parameter, ...] = ()
    errors: tuple[Error, ...] = ()
    collaborators: tuple[Collaborator, ...] = ()
    remarks: tuple[str, ...] = ()  # Sentences on where the above may fall short.


@dataclass(frozen=True, kw_only=True)
class Constructor:
    module: str
    name: str
    call: Call
    attributes: tuple[str, ...] = ()  # The first few that a new instance holds.
    abstract_methods: tuple[str, ...] = ()
    is_enum: bool = False
