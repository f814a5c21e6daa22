"""Reduces titles, paths and free text to comparable whole words."""

import re

_WORD = re.compile(r"[^\W_]+")
_ENDINGS = ("ization", "isation", "ized", "ised", "ize", "ing", "ity", "ers", "er", "s", "e")
_SHORT_FORMS = {"performance": "perf", "documentation": "doc", "configuration": "config"}

# These say what someone does with a topic, not what the topic is.
_FILLER = frozenset(
    {"a", "an", "for", "in", "of", "on", "the", "to", "with"}
    | {"enablement", "feature", "features", "general", "support"}
)
# Dropped after a topic, kept without one: "ROCm performance" is ROCm, but "model performance" stays whole.
_BROAD = "definition hybrids integration layers models performance serving"


def stem(word: str) -> str:
    word = _SHORT_FORMS.get(word.lower(), word.lower())
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word.removesuffix(ending)
    return word


def stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in _WORD.findall(text) if word.lower() not in _FILLER)


def topics(stated_area: str) -> list[str]:
    """The topics in a phrase: "ROCm / AMD GPU integration (CI)" gives "ROCm" and "AMD GPU"."""
    outside_brackets = re.sub(r"\([^()]*\)?|\[[^\[\]]*\]?", " ", stated_area)
    found = []
    for phrase in re.split(r"\band\b|[/&]", outside_brackets):
        words = phrase.split()
        while words and _is_broad(words[-1]) and not _is_broad(" ".join(words)):
            words.pop()
        if stems(topic := " ".join(words)):
            found.append(topic[0].upper() + topic[1:] if words[0].isalpha() and words[0].islower() else topic)
    return found


def _is_broad(text: str) -> bool:
    return stems(text) <= stems(_BROAD)
