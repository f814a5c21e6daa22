"""Recognises an item in a change by its words. It would rather miss than guess."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reviewhub.analysis.roadmap.kinds import Kind
from reviewhub.analysis.roadmap.traces import Trace, traces_of
from reviewhub.analysis.roadmap.words import Term, keys_of, terms_of
from reviewhub.analysis.roadmap.work import Work

MOST_TRACES = 3
LEAST_SHARE = 0.85  # Of an item's terms. In a short one, the word that is missing is the one that matters.
LEAST_SHARE_OF_TITLE = 0.6


@dataclass(frozen=True)
class Match:
    traces: tuple[Trace, ...]
    title_terms: tuple[Term, ...]  # Empty unless the match leans on the title.
    is_narrow: bool = True  # The traces are the item's code. If not, the whole change is.


class Matcher:
    def __init__(self, work: Work) -> None:
        self._title = [{term.key, *keys_of(term.spelling)} for term in terms_of(work.title)]
        self._traces: dict[tuple[Kind, str], list[Trace]] = defaultdict(list)
        for trace in traces_of(work):
            self._traces[trace.kind, ""].append(trace)
            for key in filter(None, trace.keys):
                self._traces[trace.kind, key].append(trace)

    def all_of(self, kind: Kind) -> list[Trace]:
        return self._traces.get((kind, ""), [])

    def match(self, kind: Kind, terms: list[Term]) -> Match | None:
        subject = [term for term in terms if not term.is_deed]  # `update_cache` is no update
        in_title = tuple(term for term in terms if any(term.key in keys for keys in self._title))
        # What a change brings can speak for itself. What it only edits needs the title to say why.
        brought = self._covering(kind, subject, lambda trace: trace.is_decisive)
        if any(_are_telling(_held_by([trace], subject)) for trace in brought):
            if _suffice(_held_by(brought, subject), terms):
                return Match(brought, ())
            if _are_telling(in_title) and _suffice((*_held_by(brought, subject), *in_title), terms):
                return Match(brought, in_title)
        if _are_telling(in_title) and self._is_gist_of_title(in_title) and self.all_of(kind):
            touched = self._covering(kind, subject, lambda trace: True)
            if _suffice((*_held_by(touched, subject), *in_title), terms):
                return Match(touched, in_title, is_narrow=False)
        return None

    def _is_gist_of_title(self, terms: tuple[Term, ...]) -> bool:
        """A title may hold all the words of an item, and yet be about something else."""
        shared = sum(any(term.key in keys for term in terms) for keys in self._title)
        return shared >= LEAST_SHARE_OF_TITLE * len(self._title)

    def _covering(
        self, kind: Kind, terms: list[Term], may_count: Callable[[Trace], bool]
    ) -> tuple[Trace, ...]:
        """The few that hold most of the terms. In a large change, every word is somewhere."""
        chosen: list[Trace] = []
        wanted = {term.key for term in terms}
        while len(chosen) < MOST_TRACES:
            holders = (trace for key in sorted(wanted) for trace in self._traces.get((kind, key), ()))
            if not (candidates := list(filter(may_count, holders))):
                break
            best = max(candidates, key=lambda trace: (len(wanted & trace.keys), *_preference_for(trace)))
            chosen.append(best)
            wanted -= best.keys
        return tuple(chosen)


def _preference_for(trace: Trace) -> tuple[int, ...]:
    """Among those that hold as many terms. The fewer its other words, the closer it fits."""
    return trace.is_decisive, bool(trace.symbol) and not trace.is_method, -len(trace.keys)


def _suffice(found: tuple[Term, ...], terms: list[Term]) -> bool:
    has_essentials = all(term in found for term in terms if term.is_essential)
    return has_essentials and len(set(found)) >= LEAST_SHARE * len(terms)


def _held_by(traces: Sequence[Trace], terms: list[Term]) -> tuple[Term, ...]:
    return tuple(term for term in terms if any(term.key in trace.keys for trace in traces))


def _are_telling(terms: tuple[Term, ...]) -> bool:
    """One common word is no evidence."""
    return sum(not term.is_deed for term in terms) > 1 or any(term.is_name for term in terms)
