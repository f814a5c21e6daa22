import re
from collections import Counter
from collections.abc import Iterator

from reviewhub.analysis import paths
from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.syntax import Surroundings
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, Spot, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source

# `=======` is left out: alone, it is far more often the underline of a heading.
_MARKER = re.compile(r"(?:<{7}|>{7})(?: (?!SEARCH$|REPLACE$|[<> ]).*)?")
_QUOTES_OTHER_FILES = (".diff", ".patch", ".rej")


@rule("code/conflict-marker", Severity.P0)
def conflict_marker(scope: Scope) -> Iterator[Problem]:
    """A file still holds the markers of a merge conflict.

    There is one finding for each file.

    **Why it matters:** the merge was never finished. Code with markers does not run, and other files
    show both versions.

    **How to fix it:** keep the right lines of each side and delete the marker lines.

    **Stays quiet on:** heading underlines; patch files; fixtures; markers quoted in a string, a code
    block or a test that is about conflicts.
    """
    for source, lines in scope.shared(new_markers).items():
        yield Problem(
            identity=(scope.base_path(source.path),),
            title="Merge conflict markers were committed",
            spots=[Spot(source, start, end) for start, end in _pair_up(source, lines)],
            what=f"`{source.path}` holds the marker lines that git writes where a merge conflicts.",
            why="The conflict was never resolved, so the file is broken or says two things at once.",
            how="Keep the right lines of each side, and delete `<<<<<<<`, `=======` and `>>>>>>>`.",
        )


def new_markers(scope: Scope) -> dict[Source, list[int]]:
    """The lines of the markers that the change brings in."""
    candidates = [
        (file, head) for file, head in scope.written() if "<<<<<<<" in head.text or ">>>>>>>" in head.text
    ]
    if not candidates:
        return {}
    moved = Counter(text for file in scope.files for text in file.removed_lines if _MARKER.fullmatch(text))
    found = {}
    for file, head in candidates:
        added = {line: text for line, text in file.added_lines.items() if _MARKER.fullmatch(text)}
        new = Counter(added.values()) - moved
        if lines := _unquoted(head, [line for line, text in added.items() if text in new]):
            found[head] = lines
    return found


def _unquoted(source: Source, lines: list[int]) -> list[int]:
    if paths.is_fixture(source.path) or source.path.endswith(_QUOTES_OTHER_FILES):
        return []
    if source.language is Language.PROSE:
        lines = [line for line in lines if not _is_underline(source, line)]
    is_about_conflicts = "merge" in source.path or "conflict" in f"{source.path} {source.text}".lower()
    if not is_about_conflicts:
        return lines
    if source.language is Language.PYTHON:
        surroundings = Surroundings(source)
        return [line for line in lines if not any(node.type == "string" for node in surroundings.at(line))]
    if source.language is Language.PROSE:
        fenced = _fenced_lines(source)
        return [line for line in lines if line not in fenced]
    return [] if paths.is_test(source.path) else lines


def _is_underline(source: Source, line: int) -> bool:
    """reStructuredText lets any punctuation underline a title."""
    marker = source.line(line)
    return line > 1 and " " not in marker and 0 < len(source.line(line - 1)) <= len(marker)


def _fenced_lines(source: Source) -> set[int]:
    fenced, is_inside = set(), False
    for number, text in enumerate(source.lines, 1):
        is_inside ^= text.lstrip().startswith(("```", "~~~"))
        if is_inside:
            fenced.add(number)
    return fenced


def _pair_up(source: Source, lines: list[int]) -> list[tuple[int, int]]:
    """Each conflict from its opening marker to its closing one. A lone marker stands by itself."""
    spans: list[tuple[int, int]] = []
    for line in lines:
        if spans and source.line(line).startswith(">") and source.line(spans[-1][1]).startswith("<"):
            spans[-1] = (spans[-1][0], line)
        else:
            spans.append((line, line))
    return spans
