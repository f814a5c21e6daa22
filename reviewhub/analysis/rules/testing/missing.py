import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from reviewhub.analysis import paths
from reviewhub.analysis.paths import Language
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source
from reviewhub.analysis.wording import listing

MODEST_LINES = 30
SUBSTANTIAL_LINES = 100

_CODE = (Language.PYTHON, Language.OTHER_CODE)
_WORD = re.compile(r"\w+")
_COMMENT_OR_IMPORT = re.compile(r"\s*(?:#|//|/\*|\* |import\b|from \S+ import\b|using |use |package )")
_PYTHON_PASSAGE = re.compile(
    r"""("{3}|'{3}).*?\1|^[ \t]*from \S+ import \([^()]*\)|^__all__ = \[[^\[\]]*\]""",
    re.DOTALL | re.MULTILINE,
)
_INLINE_TEST = re.compile(r"^\+[ \t]*(?:#\[(?:\w+::)?test\b|def test_)", re.MULTILINE)


@rule("tests/missing", Severity.P1)
def missing_tests(scope: Scope) -> Iterator[Problem]:
    """The change adds substantial new code and touches no test.

    It is P1 from 100 new lines of code, and P2 from 30. An edited line counts only by the share of its
    words that are new.

    **Why it matters:** nothing shows that the new behaviour works, or will notice when it stops.

    **How to fix it:** add a test that fails without the change.

    **Stays quiet on:** small fixes; docs, comments and imports; moved, reformatted and deleted code;
    examples, benchmarks and scripts; any change that adds to a test.
    """
    if any(
        (paths.is_test(diff.path) and diff.added and paths.language_of(diff.path) is not Language.PROSE)
        or (paths.language_of(diff.path) in _CODE and _INLINE_TEST.search(diff.patch))
        for diff in scope.change.files
    ):
        return
    code = [(file, head) for file, head in scope.written(*_CODE) if paths.is_product(file.path)]
    if sum(file.diff.added for file, _ in code) < MODEST_LINES:
        return
    removed = {text.strip() for file in scope.files if file.language in _CODE for text in file.removed_lines}
    sizes = +Counter({file.path: _new_lines(file, head, removed) for file, head in code})
    if sizes.total() < MODEST_LINES:
        return
    largest = [path for path, _ in sizes.most_common()]
    yield Problem(
        title="New code comes with no test",
        what=f"No test is touched, yet about {sizes.total():,} lines of code are new in {listing(largest)}.",
        why="Nothing shows that the new behaviour works, or will notice if a later change breaks it.",
        how=(
            f"Add a test that fails without this change, starting with `{largest[0]}`. "
            "If it cannot be tested automatically, say in the description how you checked it."
        ),
        is_minor=sizes.total() < SUBSTANTIAL_LINES,
    )


def _new_lines(file: ChangedFile, head: Source, removed: set[str]) -> int:
    """How many lines of code are new, rather than moved, rewrapped or slightly edited."""
    passages = _passage_lines(head)
    total = 0.0
    for hunk in file.hunks:
        for _, edit in groupby(hunk.lines, key=lambda line: line.kind == " "):
            lines = list(edit)
            added = [
                line.text
                for line in lines
                if line.kind == "+" and line.new_number not in passages and _is_new_code(line.text, removed)
            ]
            if words := _words(added):
                old_words = _words(line.text for line in lines if line.kind == "-")
                total += len(added) * (words - old_words).total() / words.total()
    return round(total)


def _is_new_code(text: str, removed: set[str]) -> bool:
    return bool(_WORD.search(text)) and not _COMMENT_OR_IMPORT.match(text) and text.strip() not in removed


def _words(lines: Iterable[str]) -> Counter[str]:
    return Counter(word for line in lines for word in _WORD.findall(line))


def _passage_lines(source: Source) -> set[int]:
    """The lines of Python's docstrings, long strings and lists of imports or exports."""
    if source.language is not Language.PYTHON:
        return set()
    lines: set[int] = set()
    line, position = 1, 0
    for passage in _PYTHON_PASSAGE.finditer(source.text):
        line += source.text.count("\n", position, passage.start())
        position = passage.start()
        lines.update(range(line, line + passage[0].count("\n") + 1))
    return lines
