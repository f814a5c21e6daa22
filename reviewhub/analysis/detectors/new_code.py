"""Measures how much code a change really adds to the program."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from reviewhub.analysis import paths
from reviewhub.analysis.paths import CODE, Language
from reviewhub.analysis.python.logic import data_lines
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source

_REVERT = re.compile(r'Revert "|Reapply "|revert(?:\(.*\))?: ')
_WORD = re.compile(r"\w+")
_COMMENT_OR_IMPORT = re.compile(r"\s*(?:#|//|/\*|\* |import\b|from \S+ import\b|using |use |package )")
_PYTHON_PASSAGE = re.compile(
    r"""("{3}|'{3}).*?\1|^[ \t]*from \S+ import \([^()]*\)|^__all__ = \[[^\[\]]*\]""",
    re.DOTALL | re.MULTILINE,
)


def new_code(scope: Scope, *, at_least: int) -> Counter[str]:
    """Lines by path; nothing if they come to fewer than `at_least`. A file counts by its growth at most."""
    code = [(file, head) for file, head in scope.written(*CODE) if _is_of_the_program(head)]
    if sum(file.diff.added for file, _ in code) < at_least:
        return Counter()
    removed = {text.strip() for file in scope.files if file.language in CODE for text in file.removed_lines}
    sizes = +Counter(
        {
            file.path: min(_new_lines(file, head, removed), file.diff.added - file.diff.removed)
            for file, head in code
        }
    )
    return sizes if sizes.total() >= at_least and not _only_reverts(scope) else Counter()


def _only_reverts(scope: Scope) -> bool:
    """What a revert brings back was reviewed when it first landed."""
    commits = scope.change.commits()
    return bool(commits) and all(_REVERT.match(commit.subject) for commit in commits)


def _is_of_the_program(source: Source) -> bool:
    is_a_tool = source.is_a_program and (source.says_borrowed or not paths.is_importable(source.path))
    return paths.is_product(source.path) and not is_a_tool


def _new_lines(file: ChangedFile, head: Source, removed: set[str]) -> int:
    """How many lines of code are new, rather than data, or moved, rewrapped or slightly edited."""
    passages = _passage_lines(head)
    if head.language is Language.PYTHON and file.diff.added > file.diff.removed and not file.is_fragment:
        passages |= data_lines(head)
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
