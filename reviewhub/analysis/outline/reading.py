"""Outlines a change, within limits of time and size."""

import logging
from collections import defaultdict
from dataclasses import replace

from reviewhub.analysis import paths
from reviewhub.analysis.change import Change
from reviewhub.analysis.outline.calls import calls_of, constructor_of
from reviewhub.analysis.outline.comparison import Comparison, Edited
from reviewhub.analysis.outline.quoting import masked
from reviewhub.analysis.outline.surface import is_product_module
from reviewhub.analysis.outline.touches import tests_touching
from reviewhub.analysis.outline.usage import Constructor
from reviewhub.analysis.outline.values import Edit, Module, Outline
from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.syntax import parse
from reviewhub.analysis.scope import OutOfTime, Scope
from reviewhub.analysis.source import ChangedFile
from reviewhub.analysis.wording import count, listing
from reviewhub.git.command import GitTimeout
from reviewhub.git.diff import FileDiff
from reviewhub.limits import Limits

logger = logging.getLogger(__name__)

MOST_LISTED = 2_000  # Of modules, and of symbols.
MOST_STARTED = 100
_MOST_TESTS = 10
_NAMES_IN_A_GAP = 10
_SHARE_OF_TIME = 4  # It comes on top of the rules, so it gets a quarter of their time.
_BY_WEIGHT = (Edit.REMOVED, Edit.RENAMED, Edit.NEW_SIGNATURE, Edit.ADDED, Edit.CHANGED)
_BY_NEED_OF_A_TEST = (Edit.ADDED, Edit.NEW_SIGNATURE, Edit.CHANGED, Edit.RENAMED, Edit.REMOVED)


def outline_of(change: Change, limits: Limits) -> Outline:
    """Never raises: what cannot be read is named in `gaps`."""
    limits = replace(limits, analysis_seconds=-(-limits.analysis_seconds // _SHARE_OF_TIME))
    reading = _Reading(change)
    try:
        reading.read(limits)
    except (OutOfTime, GitTimeout):
        reading.gaps.append(
            f"The outline was not finished within {count(limits.analysis_seconds, 'second')}."
        )
    except Exception as error:
        logger.exception("Outlining %s..%s failed", change.base, change.head)
        reading.gaps.append(f"The outline was cut short by an internal error ({type(error).__name__}).")
    return reading.outline()


class _Reading:
    """Keeps what it has found so far, so that an outline that is cut short is still of use."""

    def __init__(self, change: Change) -> None:
        self.gaps = list(change.gaps)
        self._change = change
        self._unread: dict[str, list[str]] = defaultdict(list)  # Paths by reason.
        self._texts: list[str] = []  # Of all the files that it may quote.
        self._modules: list[Module] = []
        self._edits: list[Edited] = []
        self._constructors: dict[tuple[str, str], Constructor] = {}
        self._knows_tests = False

    def read(self, limits: Limits) -> None:
        self._unread["Not Python, so not outlined"] = [
            diff.path for diff in self._change.files if _is_other_code(diff.path)
        ]
        if not any(map(_is_python, self._change.files)):
            self._knows_tests = True
            return
        scope = Scope(self._change, limits)
        comparison = Comparison(scope, self._texts)
        at_hand = {file.path: file for file in scope.files if _has_its_sides(file)}
        self._unread["Too large, past a limit or not text, so not outlined"] = [
            diff.path for diff in self._change.files if _is_python(diff) and diff.path not in at_hand
        ]
        files = [file for file in at_hand.values() if _is_python(file.diff) and file.is_authored]
        self._modules += comparison.modules(files)
        for file in files:
            scope.seconds_left()
            if reason := _why_unreadable(file):
                self._unread[reason].append(file.path)
            else:
                self._edits += comparison.edits_in_place(file)
        self._edits += comparison.other_edits()
        self._edits += comparison.export_edits(tuple(self._edits))
        self._find_tests(scope, comparison)
        self._read_calls(scope, comparison)

    def outline(self) -> Outline:
        unread = [
            f"{reason}: {listing(found, most=_NAMES_IN_A_GAP)}."
            for reason, found in self._unread.items()
            if found
        ]
        excess = [
            f"{count(len(found) - MOST_LISTED, f'more {noun}')} past the first {MOST_LISTED:,} went unlisted."
            for noun, found in (("module", self._modules), ("symbol", self._edits))
            if len(found) > MOST_LISTED
        ]
        symbols = [each.symbol for each in self._listed()]
        outline = Outline(
            modules=tuple(self._modules[:MOST_LISTED]),
            symbols=tuple(sorted(symbols, key=lambda symbol: (symbol.path, symbol.line))),
            gaps=(*self.gaps, *unread, *excess),
            knows_tests=self._knows_tests,
            constructors=tuple(self._constructors.values()),
        )
        return masked(outline, set(self._texts))

    def _listed(self) -> list[Edited]:
        return sorted(self._edits, key=lambda each: _BY_WEIGHT.index(each.symbol.edit))[:MOST_LISTED]

    def _find_tests(self, scope: Scope, comparison: Comparison) -> None:
        present = [each for each in self._listed() if each.symbol.edit is not Edit.REMOVED]
        found = (
            tests_touching(scope, comparison.head, [each.definition for each in present]) if present else {}
        )
        for each in present:
            each.symbol = replace(each.symbol, tests=tuple(found.get(each.definition, ())[:_MOST_TESTS]))
        unread = sorted(
            {path for group in scope.left_out.values() for path in group if paths.holds_tests(path)}
        )
        self._unread["Tests that could not be read"] = unread if present else []
        if present and scope.change.repo is None:
            self.gaps.append("There is no repository to look for tests in, beyond those in the patch.")
        self._knows_tests = not present or not (unread or scope.change.repo is None)

    def _read_calls(self, scope: Scope, comparison: Comparison) -> None:
        head = comparison.head
        wanting = (each for each in self._listed() if each.symbol.wants_a_test)
        for each in sorted(wanting, key=lambda each: _BY_NEED_OF_A_TEST.index(each.symbol.edit))[
            :MOST_STARTED
        ]:
            scope.seconds_left()
            calls = tuple(calls_of(head, each.definition))
            key = each.symbol.path, each.symbol.class_name
            if key not in self._constructors and (owner := head.definition_at(*key)):
                self._constructors[key] = constructor_of(head, owner)
            each.symbol = replace(each.symbol, calls=calls)


def _is_python(diff: FileDiff) -> bool:
    return is_product_module(diff.path) or is_product_module(diff.base_path)


def _is_other_code(path: str) -> bool:
    is_own = paths.is_product(path) and not paths.is_vendored_or_generated(path)
    return is_own and paths.language_of(path) is Language.OTHER_CODE


def _has_its_sides(file: ChangedFile) -> bool:
    """A side that could not be read must not pass for one that is not there."""
    return (bool(file.base), bool(file.head)) == (bool(file.diff.old), bool(file.diff.new))


def _why_unreadable(file: ChangedFile) -> str:
    sides = [side for side in (file.base, file.head) if side]
    if file.is_fragment:
        return "The patch holds only parts of these, so their API was not read"
    if any(parse(side.text).has_error for side in sides):
        return "Not parsed, for a syntax error or very new syntax on either side"
    return ""
