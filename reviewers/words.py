"""Reduces titles, paths and free text to comparable whole words, and finds the topics in a phrase."""

import re
from collections import defaultdict
from functools import lru_cache

_WORD = re.compile(r"[^\W_]+(?:\+\+|#(?!\w))?")
# Where a name in code comes apart: GPU|Model|Runner and Qwen|3, but neither TP|Us nor Java|Script.
_SEAM = re.compile(
    r"(?<=[a-z])(?=[A-Z])(?!Script|Hub|Lab\b)|(?<=[A-Z])(?=[A-Z][a-z]{2})"
    r"|(?<=\d)(?=[A-Za-z])|(?<=[A-Za-z])(?=\d)"
)
_MOST_PIECES = 5

_PLURAL = re.compile(r"(?<=\w{2}[^s\W])s$|(?<=\w{2}ss)es$")
# Five letters must remain, so that a worker is not work, nor pooling a pool.
_ENDING = re.compile(r"(?<=\w{5})(?:ation|ing|ity|ism|er|ed|e)$")
_SAME_AS = {
    "authentic": "auth",
    "caching": "cache",
    "configur": "config",
    "document": "doc",
    "parsing": "parser",
    "performanc": "perf",
    "quantiz": "quant",
    "routing": "router",
    "speculativ": "spec",
    "testing": "test",
}


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    singular = _PLURAL.sub("", re.sub(r"(?<=\w{3})ies$", "y", word.casefold()))
    root = re.sub(r"(?<=\w{5})is$", "iz", _ENDING.sub("", singular))
    return _SAME_AS.get(root, root)


# These say what someone does with a topic, not what the topic is.
_FILLER = frozenset(
    {"a", "an", "and", "for", "in", "of", "on", "the", "to", "with"}
    | {stem(word) for word in ("enablement", "etc", "feature", "general", "related", "support")}
)


def split(text: str) -> list[str]:
    return _WORD.findall(text)


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, split(text))) - _FILLER


@lru_cache(maxsize=10_000)
def keys(name: str) -> tuple[frozenset[str], ...]:
    """Its words, and all of them as one, which is what FusedMoE and fused_moe have in common."""
    found = (stems(name), stems("".join(split(name))))
    return tuple(key for key in dict.fromkeys(found) if key)


def is_same_name(one: str, other: str) -> bool:
    return not set(keys(one)).isdisjoint(keys(other))


def places(text: str) -> dict[str, list[range]]:
    """Where each word stands, counted in words. Neighbours are also read as one, and CamelCase as several."""
    pieces = [(piece, at) for at, word in enumerate(split(text)) for piece in _SEAM.split(word)]
    found = defaultdict(list)
    for index, (_, start) in enumerate(pieces):
        run = ""
        for piece, end in pieces[index : index + _MOST_PIECES]:
            run += piece
            found[stem(run)].append(range(start, end + 1))
    return found


# Topics

_BREAK = re.compile(r"[,;:()\[\]&]|\s(?:and|or|on|\+|-|–|—)\s|(?<=\w\w)/|/(?=\w\w)|\s/")
# Dropped after a topic, kept without one: "ROCm performance" is ROCm, but "model performance" stays whole.
_BROAD = stems(
    "architecture custom definition hybrids implementation infrastructure integration interface layers "
    "management models new performance process serving"
)
# In brackets these say where, not what: "Offloading (CPU, GPU)" is no knowledge of all that runs on a CPU.
_SETTINGS = stems("cpu file filesystem gpu host local memory network remote system")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# A phrase of only these tells of a person's standing, and no pull request is about that.
_ABOUT_PEOPLE = stems(
    "all anything area backup co committer community developer developing emeritus especially everything "
    "focus former founder he her him lead learning leave maintainer marketing misc more mostly n none "
    "only other outreach owner part project review reviewer she since tbd tech them they time unowned various"
)


@lru_cache(maxsize=10_000)
def topics(phrase: str) -> tuple[str, ...]:
    """As in "ROCm / AMD GPU integration (CI)", which gives "ROCm", "AMD GPU" and "CI"."""
    subjects = set(map(_trimmed, _BREAK.split(_BRACKETS.sub(",", phrase))))
    found = (topic for topic in map(_trimmed, _BREAK.split(phrase)) if _says_something(topic))
    return tuple(dict.fromkeys(topic for topic in found if topic in subjects or not is_setting(topic)))


def is_setting(text: str) -> bool:
    return stems(text) <= _SETTINGS


def is_broad(text: str) -> bool:
    return stems(text) <= _BROAD


def _trimmed(part: str) -> str:
    kept = part.strip(" .*_`\"'").split()
    while kept and not stems(kept[0]):
        kept.pop(0)
    could_go = (lambda word: not stems(word)) if is_broad(part) else is_broad
    while kept and could_go(kept[-1]):
        kept.pop()
    if kept and kept[0].isalpha() and kept[0].islower():
        kept[0] = kept[0].capitalize()
    return " ".join(kept)


def _says_something(topic: str) -> bool:
    return any(not stem.isdigit() for stem in stems(topic) - _ABOUT_PEOPLE)
