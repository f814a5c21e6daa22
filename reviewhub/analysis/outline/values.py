"""What a change does to a project's modules and public API, as plain values."""

from dataclasses import dataclass
from enum import StrEnum

from reviewhub.analysis.outline.usage import Call, Constructor


class Edit(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    RENAMED = "renamed"
    NEW_SIGNATURE = "new-signature"
    CHANGED = "changed"


class SymbolKind(StrEnum):
    FUNCTION = "function"
    CLASS = "class"
    METHOD = "method"


@dataclass(frozen=True, kw_only=True)
class Module:
    """One that is added, removed or renamed."""

    name: str  # Dotted.
    path: str
    edit: Edit
    old_name: str = ""


@dataclass(frozen=True, kw_only=True)
class Symbol:
    """A public function, class or method that the change adds, removes, renames or edits."""

    module: str
    path: str
    line: int  # In the head, or in the base if it is removed.
    name: str  # A method's starts with its class.
    kind: SymbolKind
    edit: Edit
    signature: str = ""  # From the opening bracket, on one line.
    old_name: str = ""  # With its module, if renamed or moved.
    old_signature: str = ""
    is_documented: bool = False
    tests: tuple[str, ...] = ()  # The head's test files that touch it.
    is_abstract: bool = False  # A protocol, or a method that only subclasses give a body.
    calls: tuple[Call, ...] = ()  # How a test would use it. Read only for those that get a starter.

    @property
    def full_name(self) -> str:
        return f"{self.module}.{self.name}"

    @property
    def class_name(self) -> str:
        """Its own, or that of the class that it is a method of. Empty for a function."""
        return self.name if self.kind is SymbolKind.CLASS else self.name.rpartition(".")[0]

    @property
    def wants_a_test(self) -> bool:
        return not (self.tests or self.is_abstract or self.edit is Edit.REMOVED)


@dataclass(frozen=True, kw_only=True)
class Outline:
    modules: tuple[Module, ...] = ()
    symbols: tuple[Symbol, ...] = ()
    gaps: tuple[str, ...] = ()  # Sentences on what could not be outlined.
    knows_tests: bool = True  # If not, a symbol without `tests` may well have some.
    constructors: tuple[Constructor, ...] = ()  # Of the classes whose instances the `calls` need.

    @property
    def present(self) -> list[Symbol]:
        """Those that are new or changed."""
        return [symbol for symbol in self.symbols if symbol.edit is not Edit.REMOVED]
