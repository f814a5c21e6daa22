"""A tool's run as plain values, which JSON can hold until the diff is known."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple, Self

from reviewhub.analysis.report import Severity


@dataclass(frozen=True)
class Options:
    """What the uploader knows and the file does not say."""

    category: str = ""
    severity: Severity | None = None
    root: str = ""
    folder: str = ""


class Span(NamedTuple):
    path: str  # Relative to the repository, or else absolute on the tool's machine.
    line: int  # 0 for the whole file.
    end_line: int


class Result(NamedTuple):
    rule: str
    severity: Severity
    message: str
    fix: str
    spans: tuple[Span, ...]


class RuleHelp(NamedTuple):
    description: str = ""
    address: str = ""


@dataclass(frozen=True)
class ToolRun:
    """Its texts are storable and bounded, but otherwise as the tool wrote them."""

    tool: str
    category: str
    version: str
    root: str  # Of the checkout. Empty if it must be worked out.
    results: tuple[Result, ...]
    helps: dict[str, RuleHelp]  # By rule.
    set_aside: int  # Results that passed, or are suppressed or gone.
    complaints: tuple[str, ...]  # What the tool said of its own troubles.
    has_failed: bool

    @property
    def name(self) -> str:
        return name_of(self.tool, self.category)

    def texts(self) -> set[str]:
        found = {self.tool, self.category, self.version, self.root, *self.complaints}
        found.update(*self.helps.values())
        for result in self.results:
            found.update((result.rule, result.message, result.fix), (span.path for span in result.spans))
        return found

    def masked(self, mask: Callable[[str], str]) -> Self:
        mask = cache(mask)
        if all(mask(text) == text for text in self.texts()):
            return self
        results = (
            result._replace(
                rule=mask(result.rule),
                message=mask(result.message),
                fix=mask(result.fix),
                spans=tuple(span._replace(path=mask(span.path)) for span in result.spans),
            )
            for result in self.results
        )
        return replace(
            self,
            tool=mask(self.tool),
            category=mask(self.category),
            version=mask(self.version),
            root=mask(self.root),
            results=tuple(results),
            helps={mask(rule): RuleHelp(*map(mask, texts)) for rule, texts in self.helps.items()},
            complaints=tuple(map(mask, self.complaints)),
        )


def name_of(tool: str, category: str) -> str:
    return f"{tool} ({category})" if category else tool
