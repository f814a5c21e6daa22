"""Measures how much behaviour a change adds, which its number of lines can overstate."""

import re
from collections import Counter

from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.logic import steps_in
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source

_CONTROL = re.compile(
    r"""^[^"'`#/]*\b(?:if|elif|else|for|foreach|while|switch|match|catch|except|return)\b(?!\s*:\s*\S)"""
)


def new_logic(scope: Scope, lines: Counter[str]) -> int:
    """The steps that the files of `lines` gain, less those that moved there. New lines cap each file."""
    return sum(_gain(file, lines[file.path], scope) for file, _ in scope.written() if file.path in lines)


def _gain(file: ChangedFile, lines: int, scope: Scope) -> int:
    if not _has_a_tree(file):
        # With no tree to go by, only an edit with no control flow is taken for data.
        return lines if any(map(_CONTROL.match, file.added_lines.values())) else 0
    before, after = _steps(file.base), _steps(file.head)
    moved = (after - before) & scope.shared(_lost_steps)
    return min(max(after.total() - before.total() - moved.total(), 0), lines)


def _lost_steps(scope: Scope) -> Counter[str]:
    lost = Counter[str]()
    for file in scope.files:
        if _has_a_tree(file) and file.diff.removed:
            scope.seconds_left()
            lost += _steps(file.base) - _steps(file.head)
    return lost


def _has_a_tree(file: ChangedFile) -> bool:
    return file.language is Language.PYTHON and not file.is_fragment


def _steps(source: Source | None) -> Counter[str]:
    return steps_in(source) if source else Counter()
