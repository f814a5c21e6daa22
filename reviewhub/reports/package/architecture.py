"""Where a change lies, and what it does to the modules and the public API."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from posixpath import dirname

from reviewhub.analysis.outline.values import Edit, Module, Symbol
from reviewhub.analysis.report import FileStat
from reviewhub.analysis.wording import count, in_words, shorten, some
from reviewhub.reports.escaping import as_span
from reviewhub.reports.package import figures
from reviewhub.reports.package.markup import bullets, code_link, table, words
from reviewhub.reports.package.materials import Materials

_MOST_FOLDERS = 8
_MOST_NAMES = 25  # For each kind of edit.


def architecture(materials: Materials) -> Iterator[str]:
    outline = materials.outline
    yield from _folders(materials.report.files)
    if outline.modules:
        yield f"**Modules:** {figures.edits(outline.modules)}."
        yield bullets(_modules(outline.modules))
    if outline.symbols:
        yield f"**Public API:** {figures.edits(outline.symbols)}."
        yield from _symbols(materials)
    yield " ".join(map(words, outline.gaps[:_MOST_NAMES]))


def no_edits(materials: Materials) -> str:
    """The sentence that stands for an empty outline."""
    outline = materials.outline
    if outline.modules or outline.symbols or outline.gaps or not materials.report.files:
        return ""
    return "No Python module comes or goes, and no public function, method or constructor is edited."


def _folders(files: Sequence[FileStat]) -> Iterator[str]:
    folders: dict[str, list[FileStat]] = defaultdict(list)
    for file in files:
        folders[dirname(file.path)].append(file)
    if len(folders) < 2:
        return
    largest = sorted(folders, key=lambda name: (-sum(f.added + f.removed for f in folders[name]), name))
    rows = [(as_span(f"{name or '.'}/"), folders[name]) for name in largest[:_MOST_FOLDERS]]
    if rest := largest[_MOST_FOLDERS:]:
        rows.append((count(len(rest), "other folder"), [file for name in rest for file in folders[name]]))
    yield table(
        ("Folder", "Files", "Lines"), ((name, f"{len(held):,}", figures.lines(held)) for name, held in rows)
    )


def _modules(modules: Sequence[Module]) -> Iterator[str]:
    for edit, phrase in figures.EDITS.items():
        names = [
            f"{as_span(module.old_name)} to {as_span(module.name)}"
            if module.old_name
            else as_span(module.name)
            for module in modules
            if module.edit is edit
        ]
        if names:
            yield f"{phrase.capitalize()}: {in_words(some(names, _MOST_NAMES))}"


def _symbols(materials: Materials) -> Iterator[str]:
    """What can break a caller comes first."""
    for edit, phrase in figures.EDITS.items():
        symbols = [symbol for symbol in materials.outline.symbols if symbol.edit is edit]
        if symbols and edit is Edit.CHANGED:
            names = [as_span(symbol.name) for symbol in symbols]
            yield f"{phrase.capitalize()}: {in_words(some(names, _MOST_NAMES))}."
        elif symbols:
            yield f"{phrase.capitalize()}:"
            yield bullets(some([_symbol(materials, symbol) for symbol in symbols], _MOST_NAMES))


def _symbol(materials: Materials, symbol: Symbol) -> str:
    if symbol.edit is Edit.REMOVED:
        return f"{symbol.kind} {as_span(symbol.name)} from {as_span(symbol.path)}"
    name = as_span(shorten(symbol.name + symbol.signature))
    line = f"{symbol.kind} {name} in {code_link(materials, symbol.path, symbol.line)}"
    before = shorten(symbol.old_name + symbol.old_signature)
    return f"{line}, was {as_span(before)}" if before else line
