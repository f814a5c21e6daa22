"""The issues and pull requests that a text names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from reviewhub.analysis.roadmap.passages import passages_in

MOST_ISSUES = 20
TOO_MANY = f"It names more than {MOST_ISSUES} issues. The others were not read."

_NAME = r"[\w-]{1,39}/[\w.-]{1,100}"
REFERENCE = re.compile(
    r"(?P<keyword>\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s{1,9})?"
    rf"(?:https?://(?:www\.)?(?P<host>[\w.:-]+)/(?P<path>{_NAME})/(?P<kind>issues|pull)/"
    rf"|(?<![\w/.&#=-])(?:(?P<name>{_NAME})#|GH-)|(?<![\w&#=])(?<!\D/)(?P<bare>#))"
    r"(?P<number>[1-9][0-9]{0,8})(?!\w|\.\d)(?:[/?#][\w/=&#-]{0,40}[a-z][\w/=&#-]*)?",
    re.IGNORECASE | re.ASCII,
)
_BEFORE_A_COLOUR = re.compile(
    r"\b(?:colou?rs?|background|fill|stroke|hex|gr[ae]y)\b(?:\W+(?:is|to|from|of|now|#\w+))*\W*\Z",
    re.IGNORECASE,
)
_COLOUR_LENGTHS = (3, 6, 8)
_MAY_HOLD_ONE = re.compile(r"(?:#|GH-|/issues/)[1-9]", re.IGNORECASE)


@dataclass(frozen=True)
class Home:
    """Where a text was written."""

    site: str = ""
    names: tuple[str, ...] = ()  # Of the repository, now and before a rename.

    def other_than_ours(self, name: str) -> str:
        return "" if name.lower() in map(str.lower, self.names) else name.lower()


class Reference(NamedTuple):
    repository: str  # Empty for the text's own.
    number: int

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"


class Mention(NamedTuple):
    reference: Reference
    closes: bool = False
    is_pull: bool = False  # Only an address tells.


def mentions_in(prose: str, home: Home) -> Iterator[Mention]:
    for found in REFERENCE.finditer(prose):
        is_foreign = found["host"] and found["host"].lower() != urlsplit(home.site).netloc.lower()
        if not is_foreign and not _is_colour(found):
            repository = home.other_than_ours(found["path"] or found["name"] or "")
            reference = Reference(repository, int(found["number"]))
            yield Mention(reference, bool(found["keyword"]), found["kind"] == "pull")


def issues_named(title: str, body: str, home: Home) -> dict[Reference, bool]:
    """What may be an issue, in the order of the text, and whether a closing keyword stands before it."""
    passages = [each for text in (title, body) if _MAY_HOLD_ONE.search(text) for each in passages_in(text)]
    mentions = [mention for passage in passages for mention in mentions_in(passage.prose, home)]
    pulls = {mention.reference for mention in mentions if mention.is_pull}
    closed = {mention.reference for mention in mentions if mention.closes}
    return {each.reference: each.reference in closed for each in mentions if each.reference not in pulls}


def in_order(named: dict[Reference, bool], linked: Iterable[Reference]) -> list[tuple[Reference, bool]]:
    """With those that GitHub has linked. Those that a merge closes come first, and then our own."""
    merged = named | dict.fromkeys(linked, True)
    return sorted(merged.items(), key=lambda each: (not each[1], bool(each[0].repository)))


def _is_colour(found: re.Match[str]) -> bool:
    before = found.string[max(0, found.start() - 40) : found.start()]
    may_be = found["bare"] and not found["keyword"] and len(found["number"]) in _COLOUR_LENGTHS
    return bool(may_be and _BEFORE_A_COLOUR.search(before))
