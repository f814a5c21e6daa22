"""Brings the words of prose, of names and of paths into one spelling."""

import re
from dataclasses import dataclass
from functools import lru_cache

from reviewhub.analysis.paths import Language, language_of
from reviewhub.analysis.roadmap.references import REFERENCE

_ADDRESS = re.compile(r"https?://\S+|(?<!\w)@[\w/-]+")
_ASIDE = re.compile(r"(?<!\w)\([^()`]*\)|\[[^\[\]`]*\]")
_TOKEN = re.compile(r"(`?)(\w(?:[\w./-]*[\w/])?)")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W\x00-\x7f]+")
_LOOKS_LIKE_A_NAME = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|\w_\w|[A-Za-z]{3}-?\d")
_ENDING = re.compile(
    r"(?<=[a-z]{3})(?:(?:i[sz]|at|i[sz]at)?(?:ions?|ing|e[dsr]?|ers|ors?)|(?<!s)s|y|ie[sd])\Z"
)
# "Initial" would otherwise be one with "initialize".
_SPELT_OUT = {
    "configuration": "config",
    "configurations": "config",
    "configure": "config",
    "initial": "basic",
}
_LONGEST_RUN = 6


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """Crude, but the same for `scheduler`, `schedules` and `scheduling`."""
    return _ENDING.sub("", _SPELT_OUT.get(word.lower(), word.lower()))


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


# They say that something is to be made, and not what.
_FILLER = stems(
    "a about across all also an and any are as at based be both by can each etc for from in into is it its "
    "like more of on or our per should so some such than that the their them these this to up use used using "
    "via we when which will with add basic build class create define enable feature function implement "
    "implementation introduce make method module new provide simple support write p0 p1 p2 p3 wip"
)
# They say what is to be done to something that is there already.
_DEEDS = stems(
    "change clean cleanup enhance fix improve migrate move optimize reduce refactor rename replace revert "
    "rewrite simplify update upgrade"
)


@dataclass(frozen=True)
class Term:
    """A word of an item that says what it is about."""

    key: str
    spelling: str
    is_name: bool = False  # Of code, a file or a product, and so no common word.

    @property
    def is_deed(self) -> bool:
        return not self.is_name and self.key in _DEEDS

    @property
    def is_essential(self) -> bool:
        """Without it, the rest is about something else: another version, another device, other work."""
        return self.is_name or self.is_deed or self.spelling.isupper() or any(map(str.isdigit, self.spelling))


@lru_cache(maxsize=100)  # Each item asks again for its parents'.
def gist_of(text: str) -> str:
    """Its words, without people, numbers of issues, punctuation or capitals."""
    return " ".join(re.findall(r"\w+", _ADDRESS.sub(" ", REFERENCE.sub(" ", text)).casefold()))


def terms_of(text: str) -> list[Term]:
    """Remarks in brackets are left out."""
    terms: dict[str, Term] = {}
    for quote, token in _TOKEN.findall(_ASIDE.sub(" ", _ADDRESS.sub(" ", REFERENCE.sub(" ", text)))):
        for term in _terms_in(token, is_code=bool(quote)):
            if term.key and (term.is_name or term.key not in _FILLER):
                terms.setdefault(term.key, term)
    return list(terms.values())


def keys_of(text: str) -> set[str]:
    """Each run of its parts, so that `OmniEngineArgs` holds `EngineArgs`, and `kv_cache` holds `KVCache`."""
    parts = _PART.findall(text)
    return {
        stem("".join(parts[start : start + length]))
        for start in range(len(parts))
        for length in range(1, _LONGEST_RUN + 1)
    } | {key_of(text)}


def key_of(name: str) -> str:
    return stem("".join(_PART.findall(name)))


def _terms_in(token: str, *, is_code: bool) -> list[Term]:
    if token.endswith("/") or (is_code and "/" in token) or language_of(token) is not Language.UNKNOWN:
        return [Term(f"/{token.strip('/').lower()}", token, is_name=True)]
    terms = []
    for word in token.split("/"):
        is_name = is_code or bool(_LOOKS_LIKE_A_NAME.search(word))
        # Of `package.module.name` only the end, but `Qwen2.5` whole.
        pieces = re.split(r"\.(?=[A-Za-z_])", word)[-1:] if is_name else word.split("-")
        terms += [Term(key_of(piece), piece, is_name) for piece in pieces]
    return terms
