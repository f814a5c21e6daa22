"""Tells what a change introduces from what it keeps, edits or moves.

A rule's detector runs on the hunks of both sides. What it finds in the base too is not the change's doing.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter

from reviewhub.analysis.paths import Language
from reviewhub.analysis.patterns import Match, Pattern
from reviewhub.analysis.rule import Problem, Spot
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source

_LINES_THAT_IDENTIFY = 5
_SHORTEST_COPY = 100  # Characters. Shorter passages recur by chance.


@dataclass(frozen=True, eq=False)
class Hit:
    """Something that a detector found."""

    side: "Side"
    line: int
    end_line: int
    subject: str  # What was found, such as `pickle.loads`.
    function: str = ""  # Dotted; empty outside one.
    detail: str = ""  # Whatever else the rule wants for its wording.
    passage: str = ""  # The text that it is part of, for `is_copied`.

    @property
    def path(self) -> str:
        return self.side.source.path

    @property
    def name(self) -> str:
        """Of the function, without its class."""
        return self.function.rpartition(".")[2]

    @property
    def place(self) -> str:
        """For the start of a sentence."""
        return f"`{self.function or self.path}`"

    @property
    def code(self) -> str:
        lines = self.side.source.lines[self.line - 1 : self.end_line][:_LINES_THAT_IDENTIFY]
        return "".join("".join(lines).split())

    @property
    def is_copied(self) -> bool:
        """A function of the same name in another file has the same passage, so this follows a model."""
        if not self.function or len(self.passage) < _SHORTEST_COPY:
            return False
        scope, base = self.side.scope, self.side.file.base
        definition = f"def {self.name}("
        # Twins that a change edits alike are no models for each other, so only a new function looks there.
        is_new = base is None or definition not in base.text
        edited = (file.base for file in scope.files if is_new and file.base and definition in file.base.text)
        return any(self.passage in other.text for other in edited) or any(
            self.passage in other.text for other in scope.bystanders([self.name], suffixes=(".py",))
        )

    def problem(
        self, *, title: str, what: str, why: str, how: str, is_minor: bool = False, cause: str = ""
    ) -> Problem:
        """Problems in one function, or outside any, become one finding. So do a file's with one `cause`."""
        return Problem(
            identity=(self.side.file.diff.base_path, f"<{cause}>" if cause else self.function),
            title=title,
            spots=[Spot(self.side.source, self.line, self.end_line)],
            what=what,
            why=why,
            how=how,
            is_minor=is_minor,
        )


@dataclass(frozen=True, eq=False)
class Side:
    """One version of a changed file, seen through the hunks of its diff."""

    scope: Scope
    file: ChangedFile
    source: Source

    @property
    def spans(self) -> list[range]:
        return self.file.head_spans if self.source is self.file.head else self.file.base_spans

    def lines(self) -> Iterator[tuple[int, str]]:
        for span in self.spans:
            yield from enumerate(self.source.lines[span.start - 1 : span.stop - 1], span.start)

    def passages(self) -> Iterator[tuple[int, str]]:
        """The text of each hunk, with the number of its first line."""
        return (
            (span.start, "\n".join(self.source.lines[span.start - 1 : span.stop - 1])) for span in self.spans
        )

    def shows(self, line: int, end_line: int | None = None) -> bool:
        index = bisect_right(self.spans, line, key=lambda span: span.stop)
        return index < len(self.spans) and self.spans[index].start <= (end_line or line)

    def matches(self, pattern: Pattern) -> Iterator[tuple[int, Match]]:
        """The first match in each line that has one."""
        return ((number, match) for number, text in self.lines() if (match := pattern.search(text)))

    def hit(self, line: int, subject: str, detail: str = "") -> Hit:
        return Hit(self, line, line, subject, detail=detail)


Detector = Callable[[Side], Iterable[Hit]]
Key = Callable[[Hit], Hashable]


def introduced(
    scope: Scope,
    detect: Detector,
    *languages: Language,
    where: Callable[[str], bool] = lambda path: True,
    generated: bool = False,
    by_subject: bool = False,
) -> list[Hit]:
    """What `detect` finds in the head of the files that `where` picks, and did not find in the base.

    With `by_subject`, a subject that turns up elsewhere has only moved, whatever else its line says.
    """
    found: list[Hit] = []
    earlier: dict[str, list[Hit]] = {}
    for file, head in scope.written(*languages, generated=generated):
        if file.diff.patch and where(file.path) and (hits := list(detect(Side(scope, file, head)))):
            # Of two lines alike, the one that was already there is the old one.
            hits.sort(key=lambda hit: hit.line in hit.side.file.added_lines)
            hits, earlier[file.path] = _cancel(hits, _in_base(scope, file, detect), _same_spot)
            found += hits
    if not found:
        return []

    kinds = {hit.side.file.language for hit in found}
    gone = [
        hit
        for file in scope.files
        if file.path in earlier or (file.diff.removed and (by_subject or file.language in kinds))
        for hit in (earlier[file.path] if file.path in earlier else _in_base(scope, file, detect))
    ]
    for key in (_edited, attrgetter("subject") if by_subject else _moved, _renamed):
        found, gone = _cancel(found, gone, key)
    return sorted(found, key=lambda hit: (hit.path, hit.line))


def _in_base(scope: Scope, file: ChangedFile, detect: Detector) -> list[Hit]:
    scope.seconds_left()
    return list(detect(Side(scope, file, file.base))) if file.base else []


def _same_spot(hit: Hit) -> Hashable:
    return hit.function, hit.subject, hit.code


def _moved(hit: Hit) -> Hashable:
    return hit.subject, hit.code


def _renamed(hit: Hit) -> Hashable:
    return hit.side.file.path, hit.subject, hit.detail, hit.code.replace(f"def{hit.name}(", "def(", 1)


def _edited(hit: Hit) -> Hashable:
    # Names such as `forward` and `__init__` are everywhere, so the class is part of the key.
    return hit.subject, hit.function or hit.side.file.diff.base_path


def _cancel(new: list[Hit], old: list[Hit], key: Key) -> tuple[list[Hit], list[Hit]]:
    """Both lists without the pairs that share a key."""
    pairs = Counter(map(key, new)) & Counter(map(key, old))

    def unpaired(hits: list[Hit]) -> Iterator[Hit]:
        left = pairs.copy()
        for hit in hits:
            left[key(hit)] -= 1
            if left[key(hit)] < 0:
                yield hit

    return list(unpaired(new)), list(unpaired(old))
