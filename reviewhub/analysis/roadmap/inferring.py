"""Recognises an item in a change by its words. It would rather miss than guess."""

from collections import defaultdict
from dataclasses import dataclass

from reviewhub.analysis.roadmap.kinds import Kind
from reviewhub.analysis.roadmap.traces import Trace, traces_of
from reviewhub.analysis.roadmap.words import Term, keys_of, terms_of
from reviewhub.analysis.roadmap.work import Work

MOST_TRACES = 3
LEAST_SHARE = 0.75  # Of an item's terms.


@dataclass(frozen=True)
class Match:
    traces: tuple[Trace, ...]
    title_terms: tuple[Term, ...]  # Empty unless the match leans on the title.


class Matcher:
    def __init__(self, work: Work) -> None:
        self._title = {term.key for term in terms_of(work.title)}
        self._title = self._title.union(*(keys_of(term.spelling) for term in terms_of(work.title)))
        self._traces: dict[tuple[Kind, str], list[Trace]] = defaultdict(list)
        for trace in traces_of(work):
            self._traces[trace.kind, ""].append(trace)
            for key in filter(None, trace.keys):
                self._traces[trace.kind, key].append(trace)

    def all_of(self, kind: Kind) -> list[Trace]:
        return self._traces.get((kind, ""), [])

    def match(self, kind: Kind, terms: list[Term]) -> Match | None:
        traces = self._covering(kind, terms)
        in_code = {term for term in terms for trace in traces if term.key in trace.keys}
        in_title = tuple(term for term in terms if term.key in self._title)
        if _suffice(in_code, terms) and any(_is_telling(trace, terms) for trace in traces):
            return Match(traces, ())
        is_announced = _are_telling(in_title) and 2 * len(in_title) >= len(terms)
        if is_announced and self.all_of(kind) and _suffice(in_code.union(in_title), terms):
            return Match(traces, in_title)
        return None

    def _covering(self, kind: Kind, terms: list[Term]) -> tuple[Trace, ...]:
        """The few that hold most of the terms. In a large change, every word is somewhere."""
        chosen: list[Trace] = []
        wanted = {term.key for term in terms}
        while len(chosen) < MOST_TRACES:
            candidates = [trace for key in sorted(wanted) for trace in self._traces.get((kind, key), ())]
            if not candidates:
                break
            best = max(
                candidates,
                key=lambda each: (
                    len(wanted & each.keys),
                    each.is_decisive,
                    not each.is_method,
                    -len(each.keys),
                ),
            )
            chosen.append(best)
            wanted -= best.keys
        return tuple(chosen)


def _suffice(found: set[Term], terms: list[Term]) -> bool:
    has_every_name = all(term in found for term in terms if term.is_name)
    return has_every_name and len(found) >= LEAST_SHARE * len(terms)


def _is_telling(trace: Trace, terms: list[Term]) -> bool:
    return trace.is_decisive and _are_telling(tuple(term for term in terms if term.key in trace.keys))


def _are_telling(terms: tuple[Term, ...]) -> bool:
    """One common word is no evidence."""
    return len(terms) > 1 or any(term.is_name for term in terms)
