"""Recognises credentials in text, and masks them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from reviewhub.analysis.patterns import compile_pattern

MASK = "••••••••"
PRIVATE_KEY = "a private key"
PASSWORD = "a password or key"
TYPED_PASSWORD = "a password"


def _or_escaped(shape: str) -> str:
    """An editor for Markdown puts a backslash before each underscore, and readers see none."""
    return re.sub(r"\[\\w-]|\\w|_", lambda part: rf"(?:{part[0]}|\\_)", shape)


_ISSUED = {
    "an AWS access key": r"(?:AKIA|ASIA)[A-Z2-7]{16}\b",
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{60,}",
    "a GitLab token": r"glpat-[\w-]{20,}",
    "a Google API key": r"AIza[\w-]{35}",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{34,}",
    "a model provider's API key": r"sk-(?:(?:proj|ant|svcacct|or)-[\w-]{40,}|[A-Za-z0-9]{32,})",
    "an npm token": r"npm_[A-Za-z0-9]{36}",
    "a PyPI token": r"pypi-AgE[\w-]{50,}",
    "a Slack token": r"xox[abprs]-\d[\w-]{20,}|hooks\.slack\.com/services/T\w+/B\w+/\w{20,}",
    "a Stripe key": r"[rs]k_live_[A-Za-z0-9]{20,}",
}
_KEY_NAME = r"(?i:(?:api|access|secret|private|auth)[_-]?key|secret|token|passw(?:or)?d)"
_ANNOTATION = r"[\w.]+(?:\[[^\n]{1,80}?\])?(?: *\| *\w+)*"
_IS_SET_TO = rf"""["'\]]*(?: *: *{_ANNOTATION})? *(?:[:=!]?=|:) *"""
_RANDOM = r"[\w+/=!@#$%^&*().~-]"
# In a diff, the lines that a wrapped value replaces stand between it and its parenthesis.
_LEADS = ("", r"\([\s+-]*", r"\(\r?\n(?:-.*\n)+[\s+]*")
_HOST = r"""[\w-]+\.\w|[\w-]+(?::\d{1,5})?(?:[^\w:-]|$)|\["""  # Not an image's `@sha256:…`.
_SHAPES = (
    *((kind, rf"\b({_or_escaped(shape)})") for kind, shape in _ISSUED.items()),
    *((PASSWORD, rf"""{_KEY_NAME}{_IS_SET_TO}{lead}["']({_RANDOM}{{12,200}})["']""") for lead in _LEADS),
    (PASSWORD, rf"""(?:getenv|environ\.get)\(["']\w*{_KEY_NAME}["'], *["']({_RANDOM}{{12,200}})["']"""),
    (PASSWORD, rf"""(?m)^[ \t+-]*(?:export |ENV )?[\w.]*{_KEY_NAME}(?:=|: )([\w+/=!@#%^*-]{{12,200}})\r?$"""),
    (PASSWORD, r"""\b(?:Bearer |login\((?:key=)?["'])([\w+/=.-]{20,500})"""),
    (TYPED_PASSWORD, rf"""(?i:passw(?:or)?d){_IS_SET_TO}["']({_RANDOM}{{8,200}})["']"""),
    (PASSWORD, rf"\w://[\w.-]*:([\w+=!%^&*.~-]{{10,200}})@(?:{_HOST})"),
    (
        PRIVATE_KEY,
        r"""-----BEGIN [A-Z ]*PRIVATE KEY-----((?:(?:\\[rn]|[\s"'+-])+[A-Za-z0-9+/]{40,}=*)+"""
        r"""(?:(?:\\[rn]|[\s"'+-])+[A-Za-z0-9+/]+=*(?:\\[rn]|[\s"'+-])+-----END)?)""",
    ),
)
_ANY = compile_pattern("|".join(f"(?:{shape})" for _, shape in _SHAPES))
_MADE_UP = re.compile(
    r"example|dummy|fake|sample|placeholder|change_?me|your|redacted|insecure|testing|password|secret"
    r"|(.)\1{4}|12345|abcde|p[a@4]ssw[o0]rd|^(?:my|test|demo)[\W_A-Z]|^\$[\w(]*$|^0x[0-9a-f]{40}$|^eyJhbG[\w-]*\.{3}",
    re.IGNORECASE,
)
_NO_CREDENTIAL = re.compile(r"(?:page|next|continuation|client|csrf|sync|resume)_?token", re.IGNORECASE)
_NEXT_LITERAL = re.compile(rf"""["'][\s+-]*["']({_RANDOM}{{8,200}})(?=["'])""")
_WORD = re.compile(r"[A-Z]?[a-z]{4,}|[A-Z]{4,}(?=_|$)")
_DIGIT_BESIDE_LETTER = re.compile(r"(?<=\d)[A-Za-z]|(?<=[A-Za-z])\d")
_LEAST_ENTROPY = 3.0
_MOST_LITERALS = 20  # Or else a column of secrets would be walked once for each of them.


@dataclass(frozen=True)
class Secret:
    kind: str
    value: str
    start: int


def find(text: str) -> Iterator[Secret]:
    """A value that fits several shapes comes once, as the most exact."""
    if not _ANY.search(text):
        return
    seen = set()
    for kind, shape in _SHAPES:
        for match in compile_pattern(shape).finditer(text):
            value, start = match.group(1), match.start(1)
            is_public = kind == PASSWORD and _NO_CREDENTIAL.search(text[max(0, match.start() - 20) : start])
            if start not in seen and _looks_real(kind, value) and not is_public:
                seen.add(start)
                yield Secret(kind, value, start)


def values_in(texts: Iterable[str]) -> set[str]:
    """What to mask."""
    return {piece for text in texts for secret in find(text) for piece in _pieces(secret, text)}


class Masker:
    """Hides the secrets of some texts wherever they recur, even where nothing gives them away."""

    def __init__(self, texts: Iterable[str]) -> None:
        values = sorted(values_in(texts), key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, values))) if values else None

    def __call__(self, text: str) -> str:
        return self._pattern.sub(MASK, text) if self._pattern else text


def mask(text: str) -> str:
    return Masker([text])(text)


def masked_throughout(value: Any, mask: Callable[[str], str]) -> Any:
    """A copy of dataclasses and tuples, with every text in them masked."""
    if is_dataclass(value) and not isinstance(value, type):
        parts = {each.name: masked_throughout(getattr(value, each.name), mask) for each in fields(value)}
        return replace(value, **parts)
    if isinstance(value, tuple):
        return tuple(masked_throughout(each, mask) for each in value)
    return mask(value) if type(value) is str else value  # A member of an enumeration must stay one.


def _pieces(secret: Secret, text: str) -> Iterator[str]:
    """A private key's lines, so that the layout stays; or a value and the literals that carry it on."""
    if secret.kind == PRIVATE_KEY:
        yield from re.findall(r"[A-Za-z0-9/][A-Za-z0-9+/=]{7,}", re.sub(r"\\[rn]", " ", secret.value))
        return
    yield secret.value
    end = secret.start + len(secret.value)
    for _ in range(_MOST_LITERALS):
        if not (literal := _NEXT_LITERAL.match(text, end)):
            return
        yield literal[1]
        end = literal.end()


def _looks_real(kind: str, value: str) -> bool:
    if kind == PRIVATE_KEY:
        return True
    if _MADE_UP.search(value) or _entropy(value) < _LEAST_ENTROPY:
        return False
    if kind == TYPED_PASSWORD:
        return all(re.search(needed, value) for needed in ("[a-z]", "[A-Z]", r"\d"))
    if kind != PASSWORD:
        return True
    # With only its variable's name to go by, it must also look random: `token = "end_of_turn_v2"` does not.
    in_words = sum(map(len, _WORD.findall(value))) * (not re.fullmatch(r"[0-9a-f]+", value))
    return len(_DIGIT_BESIDE_LETTER.findall(value)) > 2 and in_words < len(value) / 2


def _entropy(value: str) -> float:
    return -sum(n / len(value) * math.log2(n / len(value)) for n in Counter(value).values())
