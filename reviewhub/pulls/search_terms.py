"""Searches in GitHub's style: how they are written, whatever they look through."""

import difflib
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import F, Q
from django.db.models.lookups import IContains
from django.db.models.sql.compiler import SQLCompiler

from reviewers.models import Person
from reviewhub.errors import BadInput
from reviewhub.pulls.models.repositories import Viewer

MOST_TERMS = 50

_TOKEN = re.compile(r'(?:"[^"]*"?|[^\s"])+')
# `std::vector`, `https://…` and `fix:` are words, not filters.
_FILTER = re.compile(r"(?P<name>[A-Za-z][A-Za-z-]*):(?![:/])(?P<values>.+)")
_VALUE = re.compile(r'(?:"[^"]*"?|[^,"])+')

Filters = dict[str, Callable[[str], Q]]


@dataclass(frozen=True)
class Term:
    text: str
    is_negated: bool
    name: str  # Empty for plain words.
    values: tuple[str, ...]


class _Mentions(IContains):
    def as_postgresql(
        self, compiler: SQLCompiler, connection: BaseDatabaseWrapper
    ) -> tuple[str, tuple[Any, ...]]:
        """Plain letters need no locale to be folded, and without one that takes half the time."""
        if not self.rhs.isascii():
            return self.as_sql(compiler, connection)
        text, parameters = compiler.compile(self.lhs)
        return f'STRPOS(LOWER({text} COLLATE "C"), %s) > 0', (*parameters, self.rhs.lower())


class BaseSearch(ABC):
    """Terms must all hold; the comma-separated values of one term are alternatives."""

    def __init__(self, query: str, viewer: Viewer) -> None:
        if len(query) > (limit := settings.LIMITS.query_characters):
            raise BadInput(f"A search can have at most {limit:,} characters. Shorten it.")
        self.viewer = viewer
        self.terms = list(_parse(query.replace("\0", "").replace("“", '"').replace("”", '"')))
        if sum(len(term.values) for term in self.terms) > MOST_TERMS:
            raise BadInput(f"A search can have at most {MOST_TERMS} terms. Shorten it.")
        self.conditions = [self._condition(term) for term in self.terms]

    @property
    def text(self) -> str:
        return " ".join(term.text for term in self.terms)

    @abstractmethod
    def filters(self) -> Filters: ...

    def people(self, name: str) -> list[int]:
        """By id. With a subquery in their place, the database would not see how few they are."""
        if name.lower() == "@me":
            return [self.me().pk]
        return list(Person.objects.called(name).values_list("pk", flat=True))

    def me(self, refusal: str = "Sign in to search for `@me`, or give a handle.") -> Person:
        if not isinstance(self.viewer, Person):
            raise BadInput(refusal)
        return self.viewer

    def _condition(self, term: Term) -> Q:
        filters = self.filters()
        if term.name and term.name not in filters:
            raise BadInput(
                f"There is no filter `{term.name}:`.{_did_you_mean(term.name, filters, '{}:')} "
                f"Use {', '.join(f'`{name}:`' for name in sorted(filters))}, or put the text in quotes."
            )
        condition = reduce(or_, map(filters.get(term.name, _with_words), term.values))
        return ~condition if term.is_negated else condition


def term(name: str, value: object) -> str:
    """The term that a search reads back as this filter and value."""
    text = str(value).replace('"', "")
    return f'{name}:"{text}"' if re.search(r"[\s,]", text) else f"{name}:{text}"


def _parse(query: str) -> Iterator[Term]:
    for token in _TOKEN.findall(query):
        is_negated = token.startswith("-") and len(token) > 1
        body = token[1:] if is_negated else token
        match = _FILTER.fullmatch(body)
        raw_values = _VALUE.findall(match["values"]) if match else [body]
        if values := tuple(value for raw in raw_values if (value := raw.replace('"', ""))):
            yield Term(token, is_negated, match["name"].lower() if match else "", values)


def _with_words(words: str) -> Q:
    number = re.fullmatch(r"(#?)([0-9]{1,9})", words)
    if number and number[1]:
        return Q(number=int(number[2]))
    in_text = Q(_Mentions(F("title"), words)) | Q(_Mentions(F("body"), words))
    return in_text | Q(number=int(number[2])) if number else in_text


def choose(value: str, options: Collection[str], prefix: str) -> str:
    choice = value.lower().replace("-", "_").replace(" ", "_")
    if choice not in options:
        raise BadInput(
            f"`{prefix}{value}` is not known.{_did_you_mean(choice, options, prefix + '{}')} "
            f"Use one of {', '.join(f'`{option}`' for option in options)}."
        )
    return choice


def _did_you_mean(value: str, options: Collection[str], form: str) -> str:
    close = [option for option in options if option.startswith(value)]
    close = close or difflib.get_close_matches(value, options, n=1)
    return f" Did you mean `{form.format(close[0])}`?" if close else ""
