"""Turns what a rule reports into findings with lasting identities."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Self

from reviewhub.analysis.change import Change
from reviewhub.analysis.fingerprints import digest
from reviewhub.analysis.placing import CONTEXT_LINES, EXCERPT_LINES
from reviewhub.analysis.report import Finding, Place, Severity
from reviewhub.analysis.rule import Problem, Rule, Spot
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.secrets import Masker
from reviewhub.analysis.source import Source
from reviewhub.analysis.wording import shorten
from reviewhub.git.text import storable

_ONE_STEP_MILDER = {Severity.P0: Severity.P1, Severity.P1: Severity.P2}


def to_findings(rule: Rule, problems: Iterable[Problem], scope: Scope) -> list[Finding]:
    """Problems that share an identity become one finding, worded as the most severe of them."""
    repeats = defaultdict(list)
    for problem in sorted(problems, key=lambda problem: problem.is_minor):
        repeats[problem.identity].append(problem)
    return [_merge(rule, group, scope) for group in repeats.values()]


def _merge(rule: Rule, problems: Sequence[Problem], scope: Scope) -> Finding:
    first = problems[0]
    return Finding(
        fingerprint=digest(rule.id, first.identity),
        rule=rule.id,
        severity=_ONE_STEP_MILDER.get(rule.severity, Severity.P3) if first.is_minor else rule.severity,
        title=shorten(_showable(first.title, scope)),
        places=tuple(_places((spot for problem in problems for spot in problem.spots), scope)),
        what=_showable(first.what, scope),
        why=_showable(first.why, scope),
        how=_showable(first.how, scope),
    )


def _places(spots: Iterable[Spot], scope: Scope) -> Iterator[Place]:
    one_a_line = {(spot.source.path, spot.line): spot for spot in spots}
    seen: Counter[tuple[str, str]] = Counter()
    for spot in one_a_line.values():
        source = spot.source
        line = min(spot.line, len(source.lines))
        end_line = min(spot.end_line or line, len(source.lines))
        anchor = " ".join(source.line(line).split()) if spot.anchor is None else spot.anchor
        identity = (scope.base_path(source.path), anchor)
        seen[identity] += 1  # A second line just like the first is a new place.
        excerpt = excerpt_of(source, line, end_line, scope.shared(_masks))
        yield Place(source.path, line, end_line, digest(identity, seen[identity]), excerpt, digest(anchor))


class Masks:
    """An excerpt may show a secret of the change, or an older one that stands near."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self.everywhere = Masker(texts)
        self._by_blob: dict[str, Masker] = {}

    @classmethod
    def of_change(cls, change: Change) -> Self:
        prose = [change.description.title, change.description.body] if change.description else []
        return cls([*prose, *(diff.patch for diff in change.files)])

    def of(self, source: Source) -> Callable[[str], str]:
        if source.blob_id not in self._by_blob:
            self._by_blob[source.blob_id] = Masker([source.text])
        return lambda text: self._by_blob[source.blob_id](self.everywhere(text))


def excerpt_of(source: Source, line: int, end_line: int, masks: Masks) -> tuple[tuple[int, str], ...]:
    start = max(1, line - CONTEXT_LINES)
    shown = source.lines[start - 1 : end_line + CONTEXT_LINES][:EXCERPT_LINES]
    mask = masks.of(source)
    return tuple((number, shorten(mask(storable(text)))) for number, text in enumerate(shown, start))


def _masks(scope: Scope) -> Masks:
    return Masks.of_change(scope.change)


def _showable(text: str, scope: Scope) -> str:
    return scope.shared(_masks).everywhere(storable(text))
