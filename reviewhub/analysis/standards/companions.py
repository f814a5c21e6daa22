"""A project's rule that a change here needs a change there."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from reviewhub.analysis import globs
from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.symbols import Symbol, symbols_of
from reviewhub.analysis.rule import Problem, Spot
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source
from reviewhub.analysis.standards.schema import CompanionSpec, RuleSpec
from reviewhub.analysis.wording import listing
from reviewhub.git.diff import FileStatus


def check(spec: RuleSpec, scope: Scope) -> Iterator[Problem]:
    edited = [diff.path for diff in scope.change.files if diff.new and (diff.added or diff.removed)]
    for companion in spec.companions:
        if any(globs.matches(companion.needs, path) for path in edited):
            continue
        changes = [
            change
            for file, head in scope.written()
            if globs.matches(companion.paths, file.path)
            and (file.diff.status is FileStatus.ADDED or not companion.only_new_files)
            for change in _changes(file, head, companion, scope)
        ]
        if changes:
            verb = "adds" if companion.only_new_files else "edits"
            needed = " or ".join(f"`{glob}`" for glob in companion.needs)
            yield Problem(
                identity=companion.needs,
                title=spec.title,
                spots=[spot for _, spot in changes],
                what=f"This change {verb} {listing(name for name, _ in changes)}, but leaves {needed} alone.",
                why=spec.why,
                how=spec.how,
            )


def _changes(
    file: ChangedFile, head: Source, companion: CompanionSpec, scope: Scope
) -> list[tuple[str, Spot]]:
    """The edits that the companion cares about. In Python, comments, imports and layout do not count."""
    if not file.diff.patch:
        return []
    start = next(iter(file.added_lines), file.head_spans[0].start if file.head_spans else 1)
    whole_file = [(file.path, Spot(head, start, anchor=""))]
    if file.language is not Language.PYTHON or companion.only_new_files:
        return whole_file
    if file.is_fragment and not companion.symbols:
        return whole_file
    if file.is_fragment:
        scope.leave_out(file.path, "The patch holds too little to tell which symbols change in")
        return []
    before, after = symbols_of(file.base.text) if file.base else {}, symbols_of(head.text)
    changed = [
        name
        for name in after | before
        if _essence(before.get(name)) != _essence(after.get(name)) and _is_wanted(name, companion)
    ]
    if not companion.symbols:
        return whole_file if changed else []
    return [(name, Spot(head, _edit_in(after.get(name), file) or start, anchor=name)) for name in changed]


def _edit_in(symbol: Symbol | None, file: ChangedFile) -> int | None:
    if symbol is None:
        return None
    return next((line for line in symbol.lines if line in file.added_lines), symbol.lines.start)


def _essence(symbol: Symbol | None) -> str | None:
    return symbol.essence if symbol else None


def _is_wanted(name: str, companion: CompanionSpec) -> bool:
    spellings = {name, *name.split(".")}
    return not companion.symbols or any(
        fnmatchcase(each, glob) for glob in companion.symbols for each in spellings
    )
