"""Measures how much behaviour a change adds, which its number of lines can overstate."""

import re
from collections import Counter

from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.logic import count_steps
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile

_CONTROL = re.compile(
    r"""^[^"'`#/]*\b(?:if|elif|else|for|foreach|while|switch|match|catch|except|return)\b(?!\s*:\s*\S)"""
)


def new_logic(scope: Scope, lines: Counter[str]) -> int:
    """The steps that the files of `lines` gain. Moved code has no new lines, so those cap each file."""
    return sum(_gain(file, lines[file.path]) for file, _ in scope.written() if file.path in lines)


def _gain(file: ChangedFile, lines: int) -> int:
    if file.language is not Language.PYTHON or file.is_fragment:
        # With no tree to go by, only an edit with no control flow is taken for data.
        return lines if any(map(_CONTROL.match, file.added_lines.values())) else 0
    before, after = (count_steps(source) if source else 0 for source in (file.base, file.head))
    return min(max(after - before, 0), lines)
