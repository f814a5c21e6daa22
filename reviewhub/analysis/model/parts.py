"""Splits a change into parts that fit a request. Each is of one file, so a push leaves the rest cached."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from reviewhub.analysis import paths, secrets
from reviewhub.analysis.model import related
from reviewhub.analysis.model.briefing import brief
from reviewhub.analysis.model.listing import Listing, Row, show
from reviewhub.analysis.model.prompts import Material, Prompts, defused
from reviewhub.analysis.model.tokens import estimate
from reviewhub.analysis.paths import Language
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source
from reviewhub.analysis.standards import Standards
from reviewhub.analysis.wording import count
from reviewhub.git.text import storable

_CODE = {Language.PYTHON, Language.OTHER_CODE, Language.SHELL}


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
        self.gaps: dict[str, list[str]] = defaultdict(list)  # By reason, paths that are not sent whole.
        self.remarks: dict[str, list[str]] = defaultdict(list)  # The same, for what leaves a review complete.

        files = sorted((each for each in scope.written() if each[0].head_spans), key=self._importance)
        wanted = [file.path for file, _ in files]
        self._account_for_others(set(wanted))
        listings = [Listing(file, head) for file, head in files[:most]]
        tests = related.tests_for(scope, listings)
        self._masker = secrets.Masker(self._texts(chain.from_iterable(tests.values())))

        parts = (part for each in listings for part in self._split(each, tests.get(each.file.path, [])))
        self.parts = list(islice(parts, most))
        first_unsent = wanted.index(extra.file.path) if (extra := next(parts, None)) else most
        if unsent := wanted[first_unsent:]:
            self.gaps[f"Past the limit of {count(most, 'part')}"] = unsent
        for part in self.parts:
            if any(row.is_cut and row.kind == "+" for row in part.rows):
                self.gaps["Long lines were cut"].append(part.file.path)

    def mask(self, text: str) -> str:
        return secrets.mask(self._also_mask(self._masker(storable(text))))

    def _sendable(self, text: str) -> str:
        return defused(self.mask(text))

    def _account_for_others(self, wanted: set[str]) -> None:
        unreadable = set().union(*self._scope.left_out.values()) - wanted
        for diff in self._scope.change.files:
            if diff.path in unreadable:
                self.gaps["Too large or not text"].append(diff.path)
            elif diff.path not in wanted:
                self.remarks["Not sent, being generated, binary, empty, deleted or moved"].append(diff.path)

    def _texts(self, tests: Iterable[Source]) -> Iterator[str]:
        """Whatever may give a secret away."""
        if description := self._scope.change.description:
            yield from (description.title, description.body)
        for file in self._scope.files:
            yield from (source.text for source in (file.base, file.head) if source)
        yield from {test.text for test in tests}

    def _importance(self, written: tuple[ChangedFile, Source]) -> tuple[bool, bool, bool, bool, int, str]:
        """Sorts the most important first."""
        file, _ = written
        is_watched = any(each.questions and file.path in each.paths for each in self._standards.checklists)
        return (
            file.language not in _CODE,
            paths.is_test(file.path),
            not paths.is_product(file.path),
            not is_watched,
            -(file.diff.added + file.diff.removed),
            file.path,
        )

    def _split(self, listing: Listing, tests: list[Source]) -> Iterator[Part]:
        file, description = listing.file, self._scope.change.description
        frame, is_whole = brief(file.path, self._standards, description, self._prompts.room, self._sendable)
        if not is_whole:
            self.remarks["The end of the standards did not fit"].append(file.path)
        room = self._prompts.room_beside(frame) - 2  # Line breaks.
        # Room is kept for tests whether or not there are any, so that a new test moves no boundary.
        for rows in listing.pieces(room * 5 // 6, self._sendable):
            code = show(rows)
            spare = min(room - estimate(code), room // 3)
            examples = related.excerpts(tests, listing.names_around(rows), spare, self._sendable)
            yield Part(
                file, tuple(rows), replace(frame, code="\n".join(filter(None, (frame.code, code, examples))))
            )
