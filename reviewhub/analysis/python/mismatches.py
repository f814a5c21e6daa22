"""Finds the calls that a change makes impossible, by writing them or by altering what they call."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from tree_sitter import Node

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Side
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.alterations import ANY_CONSTRUCTOR, altered_names
from reviewhub.analysis.python.callees import Callee, callee_of
from reviewhub.analysis.python.callers import Caller
from reviewhub.analysis.python.code import code_of
from reviewhub.analysis.python.facts import header_of
from reviewhub.analysis.python.families import Families
from reviewhub.analysis.python.linker import Linker, MemberRef, Receiver, Target
from reviewhub.analysis.python.signatures import Arguments, Fault
from reviewhub.analysis.python.suites import is_switched_off
from reviewhub.analysis.python.syntax import text_of
from reviewhub.analysis.python.trees import Trees
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source

_EXPECTS_FAILURE = re.compile(r"\bTypeError\b|[rR]aises")
_PROBES_FIRST = re.compile(
    r"signature|argspec|co_varnames|VERSION|version_info|__version__|PY[23]|compat(?!i)"
)


@dataclass(frozen=True, eq=False)
class Mismatch:
    source: Source
    lines: range
    function: str  # The one that holds the call.
    called_as: str  # The last name before the brackets.
    callee: Callee
    arguments: Arguments
    faults: tuple[Fault, ...]
    is_stale: bool = False  # The change left the call alone.


def mismatches(scope: Scope) -> list[Mismatch]:
    files = [file for file in scope.files if file.path.endswith(".py") and _is_own(file)]
    return _Comparison(scope, files).mismatches() if files else []


def _is_own(file: ChangedFile) -> bool:
    return file.is_authored and not paths.is_fixture(file.path)


class _Comparison:
    def __init__(self, scope: Scope, files: list[ChangedFile]) -> None:
        self._scope = scope
        self._files = files
        self._head = Linker(scope.shared(Trees).head)
        self._families = Families(scope, self._head)
        self._homes: dict[str, Source] = {}

    @cached_property
    def _base(self) -> Linker:
        return Linker(self._scope.shared(Trees).base)

    def mismatches(self) -> list[Mismatch]:
        altered = altered_names(self._scope, self._files, lambda: self._base, self._head, self._families)
        names = altered.everywhere
        found = []
        for file in self._files:
            if file.head:
                found += self._in_changed(file, file.head, self._head, names | altered.by_path[file.path])
        if found:
            found = self._without_old(found)
        for source in self._scope.bystanders(names - ANY_CONSTRUCTOR, suffixes=(".py",)):
            if not source.says_generated and (stale := self._in_bystander(source, self._head, names)):
                found += _cancel(stale, self._in_bystander(source, self._base, names), _in_place)[0]
        return found

    def _in_changed(
        self, file: ChangedFile, source: Source, linker: Linker, names: Collection[str]
    ) -> list[Mismatch]:
        """Among the calls in its hunks, and the calls of `names`."""
        code = code_of(Side(self._scope, file, source))
        if code.root.has_error:
            return []
        caller = Caller(source, linker, code.root)
        # A local function is in no list of names, but all its callers are in this file.
        local = (
            each for each in code.find("function_definition") if file.base and nodes.function_around(each)
        )
        names = {*names, *map(nodes.name_of, local)}
        calls = {call.id: call for call in (*code.find("call"), *caller.calls_of(names))}
        return [
            replace(each, is_stale=not _is_edited(each.lines, file))
            for each in self._check(caller, calls.values())
        ]

    def _in_bystander(self, source: Source, linker: Linker, names: Collection[str]) -> list[Mismatch]:
        caller = Caller(source, linker)
        return [replace(each, is_stale=True) for each in self._check(caller, caller.calls_of(names))]

    def _without_old(self, found: list[Mismatch]) -> list[Mismatch]:
        """Drops what the base had too, in the same function or in code that has moved since."""
        names = {each.called_as for each in found}
        old, kept = [], []
        for file in self._files:
            new = sorted(
                (each for each in found if each.source is file.head), key=lambda each: not each.is_stale
            )
            if file.base and (new or file.diff.removed):
                before = self._in_changed(file, file.base, self._base, names)
                new, before = _cancel(new, before, _in_place)
                # A call outside the hunks is still there, so nothing can have moved from it.
                old += [each for each in before if Side(self._scope, file, file.base).shows(each.lines[0])]
            kept += new
        return _cancel(kept, old, lambda each: each.called_as)[0]

    def _check(self, caller: Caller, calls: Iterable[Node]) -> Iterator[Mismatch]:
        for call in calls:
            self._scope.seconds_left()
            target = caller.target_of(call)
            if (callee := callee_of(caller.linker, target)) is None:
                continue
            arguments = Arguments.of(call)
            if not (faults := tuple(callee.signature.faults(arguments))) or _is_guarded(call):
                continue
            if paths.holds_tests(caller.source.path) and is_switched_off(call, caller.source.text):
                continue
            name = nodes.method_of(call)
            if caller.linker is self._head and (
                self._may_be_replaced(name, caller.source, callee)
                or self._may_be_overridden(target, arguments)
            ):
                continue
            lines = nodes.lines_of(call)
            yield Mismatch(caller.source, lines, nodes.dotted_name(call), name, callee, arguments, faults)

    def _may_be_replaced(self, name: str, caller: Source, callee: Callee) -> bool:
        """By an assignment or a patch, in the file of the call or that of the definition."""
        if callee.path not in self._homes:
            self._homes |= self._scope.read({callee.path: self._scope.head_tree[callee.path]})
        word = re.escape(name)
        assigned = rf"\.(?:{word}|__init__) *(?::[^=\n]{{1,80}})?=(?!=)"
        patched = rf"""(?:setattr|patch|patch\.object)\([^()]{{0,200}}["'.]{word}["']"""
        replaces = re.compile(f"{assigned}|{patched}")
        return any(replaces.search(source.text) for source in (caller, self._homes.get(callee.path, caller)))

    def _may_be_overridden(self, target: Target, arguments: Arguments) -> bool:
        """Whether the receiver may be of a subclass for which the call could work."""
        receiver = target.receiver if isinstance(target, MemberRef) else target
        if not isinstance(receiver, Receiver) or receiver.is_exact:
            return False
        for subclass in self._families.subclasses([receiver.owner]):
            other = replace(receiver, owner=subclass)
            callee = callee_of(
                self._head, MemberRef(other, target.name) if isinstance(target, MemberRef) else other
            )
            if callee is None or not any(callee.signature.faults(arguments)):
                return True
        return False


def _is_edited(lines: range, file: ChangedFile) -> bool:
    if not file.added_lines.keys().isdisjoint(lines):
        return True
    pairs = (pair for hunk in file.hunks for pair in pairwise(hunk.lines)) if len(lines) > 1 else ()
    return any(one.kind == "-" and (following.new_number or 0) in lines[1:] for one, following in pairs)


def _is_guarded(call: Node) -> bool:
    """Its failure is expected, or it is meant for another version of what it calls."""
    for node in nodes.ancestors(call):
        clues = _EXPECTS_FAILURE
        match node.type:
            case "try_statement" if (body := nodes.field(node, "body")) and nodes.holds(body, call):
                texts = [header_of(child) for child in node.named_children if child.type == "except_clause"]
            case "with_statement" | "except_clause":
                texts = [header_of(node)]
            case "call":
                texts = [nodes.method_of(node)]
            case kind if kind in nodes.BRANCHES:
                clues, texts = _PROBES_FIRST, [text_of(nodes.condition_of(node))]
            case _:
                continue
        if any(map(clues.search, texts)):
            return True
    return False


def _in_place(mismatch: Mismatch) -> Hashable:
    return mismatch.function


def _cancel(
    new: list[Mismatch], old: list[Mismatch], key: Callable[[Mismatch], Hashable]
) -> tuple[list[Mismatch], list[Mismatch]]:
    """Both lists without the faults that they share under `key`."""

    def tally(side: list[Mismatch]) -> Counter[Hashable]:
        return Counter((key(each), fault) for each in side for fault in each.faults)

    def unpaired(side: list[Mismatch]) -> Iterator[Mismatch]:
        left = tally(new) & tally(old)
        for each in side:
            left.subtract((key(each), fault) for fault in each.faults)
            if any(left[key(each), fault] < 0 for fault in each.faults):
                yield each

    return list(unpaired(new)), list(unpaired(old))
