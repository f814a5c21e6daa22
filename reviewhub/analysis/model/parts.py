"""Splits a change into parts that fit a request. Each is of one file, so a push leaves the rest cached."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from reviewhub.analysis import paths, secrets
from reviewhub.analysis.model import related
from reviewhub.analysis.model.listing import Listing, Row, show
from reviewhub.analysis.model.prompts import Material, Prompts, defused
from reviewhub.analysis.model.tokens import cut_to, estimate
from reviewhub.analysis.paths import Language
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source
from reviewhub.analysis.standards import Standards
from reviewhub.git.text import storable

_CODE = {Language.PYTHON, Language.OTHER_CODE, Language.SHELL}
_MOST_DESCRIPTION_TOKENS = 600
_MOST_PATH_TOKENS = 80


@dataclass(frozen=True)
class Part:
    file: ChangedFile
    rows: tuple[Row, ...]
    material: Material


class Plan:
    """What is to be asked about a change, and what is not."""

    def __init__(
        self, scope: Scope, standards: Standards, prompts: Prompts, most: int, also_mask: Callable[[str], str]
    ) -> None:
        self._scope, self._standards, self._prompts, self._also_mask = scope, standards, prompts, also_mask
        self.parts: list[Part] = []
        self.gaps: dict[str, list[str]] = defaultdict(list)  # Paths by reason.
        for left_out in scope.left_out.values():
            self.gaps["Too large or not text"] += sorted(left_out)

        wanted = [(file, head) for file, head in scope.written() if file.head_spans]
        wanted.sort(key=lambda each: self._importance(each[0]))
        known = {file.path for file, _ in wanted}.union(*self.gaps.values())
        self.passed_over = [diff.path for diff in scope.change.files if diff.path not in known]

        listings = [Listing(file, head) for file, head in wanted[:most]]
        tests = related.test_files(scope, listings)
        self._masker = secrets.Masker(self._texts([test for found in tests.values() for test in found]))
        parts = (part for each in listings for part in self._split(each, tests.get(each.file.path, [])))
        self.parts = list(islice(parts, most))
        if first_unsent := next(parts, None):
            index = [file.path for file, _ in wanted].index(first_unsent.file.path)
        else:
            index = most
        if unsent := [file.path for file, _ in wanted[index:]]:
            self.gaps[f"Past the limit of {most:,} on parts"] = unsent
        if cut := [
            part.file.path for part in self.parts if any(r.is_cut and r.kind == "+" for r in part.rows)
        ]:
            self.gaps["Long lines were cut"] = cut

    def mask(self, text: str) -> str:
        return secrets.mask(self._also_mask(self._masker(storable(text))))

    def _sendable(self, text: str) -> str:
        return defused(self.mask(text))

    def _texts(self, tests: list[Source]) -> Iterator[str]:
        """Whatever may give a secret away."""
        if description := self._scope.change.description:
            yield from (description.title, description.body)
        for file in self._scope.files:
            yield from (source.text for source in (file.base, file.head) if source)
        yield from {test.text for test in tests}

    def _importance(self, file: ChangedFile) -> tuple[bool, bool, bool, bool, int, str]:
        """Sorts the most important first."""
        has_checklist = any(
            each.paths.include
            for each in self._standards.checklists
            if each.questions and file.path in each.paths
        )
        return (
            file.language not in _CODE,
            paths.is_test(file.path),
            not paths.is_product(file.path),
            not has_checklist,
            -(file.diff.added + file.diff.removed),
            file.path,
        )

    def _split(self, listing: Listing, tests: list[Source]) -> Iterator[Part]:
        file = listing.file
        heading = f"The change to {cut_to(self._sendable(repr(file.path)), _MOST_PATH_TOKENS)}:\n"
        frame = Material(self._standards_for(file.path), self._description(), heading)
        room = self._prompts.room_beside(frame)
        # Some room is kept for tests, whether or not there are any, so that a new test moves no boundary.
        for rows in listing.pieces(room * 5 // 6, self._sendable):
            code = show(rows)
            spare = min(room - estimate(code) - 2, room // 3)
            shown_tests = related.excerpts(tests, listing.names_around(rows), spare, self._sendable)
            yield Part(file, tuple(rows), replace(frame, code=f"{heading}{code}\n{shown_tests}".rstrip()))

    def _standards_for(self, path: str) -> str:
        questions = [
            each for one in self._standards.checklists if path in one.paths for each in one.questions
        ]
        lists = {
            "The project's priorities:": self._standards.priorities,
            "Its checklist for this file:": questions,
        }
        lines = [
            line
            for heading, items in lists.items()
            if items
            for line in (heading, *(f"- {each}" for each in items))
        ]
        whole = self._sendable("\n".join(lines))
        shown = cut_to(whole, self._prompts.room // 4)
        return whole if shown == whole else shown.rpartition("\n- ")[0]

    def _description(self) -> str:
        if not (description := self._scope.change.description):
            return ""
        text = " ".join(self._sendable(f"{description.title}: {description.body}").split())
        return f"The author says: {cut_to(text, min(self._prompts.room // 20, _MOST_DESCRIPTION_TOKENS))}"
