"""Where one item stands. What people said goes before what can be inferred."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

from reviewhub.analysis.roadmap import doubts
from reviewhub.analysis.roadmap.claims import Claim, Claims
from reviewhub.analysis.roadmap.inferring import Match, Matcher
from reviewhub.analysis.roadmap.kinds import Kind, what_is_asked
from reviewhub.analysis.roadmap.passages import Box, Passage
from reviewhub.analysis.roadmap.references import Reference, mentions_in
from reviewhub.analysis.roadmap.traces import Trace
from reviewhub.analysis.roadmap.values import Item, Progress, Roadmap
from reviewhub.analysis.roadmap.work import Work
from reviewhub.analysis.wording import in_words, listing, shorten

_LONGEST_TEXT = 500
_MOST_TESTS = 3


class Judge:
    def __init__(self, work: Work, issues: Sequence[Roadmap]) -> None:
        """`issues` are all that the change names."""
        self._work = work
        self._named = {issue.number for issue in issues if not issue.problem}
        self._closed = {issue.number for issue in issues if issue.is_closed_by_change}
        self._claims, self._matcher = Claims(work), Matcher(work)
        # Each item asks again for its parents'.
        self._references_in = cache(
            lambda prose: list(dict.fromkeys(each.reference for each in mentions_in(prose, work.home)))
        )

    def item(self, key: str, task: Passage, issue: Roadmap) -> Item:
        text = shorten(task.text, _LONGEST_TEXT)
        item = Item(key=key, text=text, progress=Progress.OPEN, depth=len(task.parents))
        claim = self._claim_by_number(task, issue)
        if task.box is Box.TICKED:
            is_ours = claim is not None and claim.is_made
            # A tick is taken as it stands, but what speaks against it is worth knowing.
            return replace(self._weighed(item, task, claim) if is_ours else item, progress=Progress.DONE)
        item = self._weighed(item, task, claim or self._claims.on(task))
        if task.box is Box.HALF and item.progress is Progress.OPEN:
            evidence = ("The issue marks it as partly done.", *item.evidence)
            return replace(item, progress=Progress.PARTLY, evidence=evidence)
        return item

    def _claim_by_number(self, task: Passage, issue: Roadmap) -> Claim | None:
        """An item that names nothing goes by the nearest parent that does."""
        for each in (task, *reversed(task.parents)):
            named = self._references_in(each.prose)
            who = "The item" if each is task else "Its parent"
            if Reference("", self._work.number or 0) in named:
                return Claim(f"{who} names this pull request.")
            ours = [each for each in named if not each.repository and each.number != issue.number]
            if closed := [str(reference) for reference in ours if reference.number in self._closed]:
                return Claim(f"{who} names {in_words(closed)}, which this change closes.")
            if others := [str(reference) for reference in ours if reference.number not in self._named]:
                names = in_words(others[:3])
                return Claim(f"{who} names {names}, so the work is taken to be there.", is_made=False)
        return None

    def _weighed(self, item: Item, task: Passage, claim: Claim | None) -> Item:
        if claim and not claim.is_made:
            return replace(item, evidence=(claim.evidence,))
        kind, terms = what_is_asked(task)
        match = self._matcher.match(kind, terms)
        if not (claim or match):
            return item
        evidence = [*([claim.evidence] if claim else []), *(_in_words(match) if match else ())]
        tests, shortfalls = self._shortfalls(kind, match)
        if tests:
            evidence.append(f"Tests: {listing(tests, most=_MOST_TESTS)}.")
        if self._work.files is None:
            evidence.append("The change has not been read, so whether it has tests is not known.")
        paths = [*(trace.path for trace in (match.traces if match else ())), *tests[:_MOST_TESTS]]
        return replace(
            item,
            progress=Progress.PARTLY if shortfalls or (claim and claim.is_half) else Progress.ADDRESSED,
            evidence=(*evidence, *shortfalls),
            paths=tuple(path for path in dict.fromkeys(paths) if path in (self._work.files or ())),
            is_inferred=claim is None,
        )

    def _shortfalls(self, kind: Kind, match: Match | None) -> tuple[list[str], list[str]]:
        """The tests of the item's code, and sentences on what keeps it from being finished."""
        work, all_of = self._work, self._matcher.all_of
        if match and match.is_narrow:
            scope: Sequence[Trace] = match.traces
            tests, shortfall = doubts.testing_of(scope, all_of(Kind.TESTS), work)
        else:
            scope = all_of(kind)
            tests, shortfall = doubts.testing_of_all(scope, all_of(Kind.TESTS))
        is_lacking = not scope and (kind is Kind.TESTS or (kind is Kind.DOCS and not all_of(Kind.EXAMPLE)))
        if is_lacking and work.files is not None:
            shortfall = f"The change touches no {kind.name.lower()}."
        return tests, list(filter(None, [shortfall, *doubts.blockers_in(scope, work)]))


def _in_words(match: Match) -> Iterator[str]:
    if match.title_terms:
        yield f"The title has {listing((term.spelling for term in match.title_terms), most=5)} too."
    by_verb = groupby(sorted(match.traces, key=lambda trace: trace.verb), lambda trace: trace.verb)
    if deeds := [f"{verb} {listing(trace.name for trace in traces)}" for verb, traces in by_verb]:
        yield f"The change {', and '.join(deeds)}."
