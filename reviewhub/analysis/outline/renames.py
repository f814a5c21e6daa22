"""Tells a definition that was renamed or moved from one removed and another added, by their bodies."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from reviewhub.analysis.outline.definitions import Definition
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.syntax import text_of

_LIKENESS_OF_A_MOVE = 0.5
_LIKENESS_OF_A_RENAME = 0.7
_FEWEST_PHRASES = 7  # Many unrelated functions share a body such as `return self.size`.

Phrases = frozenset[tuple[str, str]]


def renamed(
    gone: Sequence[Definition], come: Sequence[Definition], tick: Callable[[], object]
) -> dict[Definition, Definition]:
    """Each new definition that continues an old one, with that one. The closest pairs are taken first."""
    if not (gone and come):
        return {}
    phrases = {each: _phrases(each) for each in (*gone, *come)}
    candidates = []
    for old in gone:
        tick()
        for new in come:
            if old.kind is new.kind and (likeness := _likeness(old, phrases[old], new, phrases[new])):
                is_in_place = (old.source.path, old.owner) == (new.source.path, new.owner)
                candidates.append(((old.own_name == new.own_name, likeness, is_in_place), old, new))
    pairs: dict[Definition, Definition] = {}
    taken = set()
    for _, old, new in sorted(candidates, key=lambda candidate: candidate[0], reverse=True):
        if new not in pairs and old not in taken:
            pairs[new] = old
            taken.add(old)
    return pairs


def _likeness(old: Definition, before: Phrases, new: Definition, after: Phrases) -> float:
    """Zero where it is no evidence."""
    keeps_name = old.own_name == new.own_name
    is_named_alike = keeps_name and old.name == new.name
    if min(len(before), len(after)) < _FEWEST_PHRASES and not is_named_alike:
        return 0
    likeness = 2 * len(before & after) / (len(before) + len(after))
    return likeness if likeness >= (_LIKENESS_OF_A_MOVE if keeps_name else _LIKENESS_OF_A_RENAME) else 0


def _phrases(definition: Definition) -> Phrases:
    """The neighbouring words of its body."""
    body = " ".join(map(text_of, nodes.body_of(definition.node)))
    words = (word for word in re.findall(r"\w+", body) if word != definition.own_name)
    return frozenset(pairwise(["", *words, ""]))
