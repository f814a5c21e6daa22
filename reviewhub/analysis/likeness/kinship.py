"""The ways in which two pull requests can be alike without competing."""

import re

from reviewhub.analysis.likeness.overlap import Overlap
from reviewhub.analysis.likeness.reading import holds_code
from reviewhub.analysis.likeness.values import Likeness, Submission

_BUILDS_ON = re.compile(
    r"\b(?:depends on|blocked by|requires|(?:stacked|based|builds?|built) (?:up)?on|on top of|reverts"
    r"|follow[- ]?up (?:to|of|on|for))(?: PR)?:?((?:[ ,]{0,9}(?:and )?(?:#|\S{1,200}/pull/)\d{1,9}\b)+)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?:#|/pull/)(\d+)")
_REVERT = re.compile(r"\W*revert\b", re.IGNORECASE)
_NEARLY_ALL = 0.75  # Not all, as the lower of a stack may have been amended since.
_SMALL_EDIT = 4  # Lines.


def are_kin(first: Submission, second: Submission) -> bool:
    """One is a backport, a revert or a follow-up of the other, or says that it stands on it."""
    return (
        first.base_branch != second.base_branch
        or bool(_REVERT.match(first.title)) != bool(_REVERT.match(second.title))
        or any(_declares(a, b) or _follows(a, b) for a, b in ((first, second), (second, first)))
    )


def share_history(first: Likeness, second: Likeness) -> bool:
    """One has commits of the other and more, or both stand on a third."""
    return first.commits != second.commits and not set(first.commits).isdisjoint(second.commits)


def one_holds_the_other(overlap: Overlap) -> bool:
    """It is the other and more, as in a stack whose commits were rewritten."""
    lines = overlap.substance
    more = lines.larger - lines.smaller
    if lines.of_smaller == 1 and overlap.code_elsewhere > lines.smaller / 10:
        return True
    return lines.of_smaller >= _NEARLY_ALL and more > max(_SMALL_EDIT, lines.smaller / 2)


def are_siblings(overlap: Overlap) -> bool:
    """Each adds public names of its own and no name that the other adds: they share only boilerplate."""
    ours, theirs = (_public_names(each) for each in (overlap.first, overlap.second))
    return bool(ours and theirs and ours.isdisjoint(theirs) and not overlap.defined)


def _public_names(likeness: Likeness) -> set[str]:
    files = (file for file in likeness.files if holds_code(file.path) or not likeness.code.lines)
    return {name for file in files for name in file.defined if not name.rpartition(".")[2].startswith("_")}


def _declares(upper: Submission, lower: Submission) -> bool:
    lists = _BUILDS_ON.findall(f"{upper.title}\n{upper.body}")
    return str(lower.number) in _NUMBER.findall(" ".join(lists))


def _follows(later: Submission, merged: Submission) -> bool:
    """It was begun on a base that had the other in it, so what it changes was still to do."""
    if not (merged.merged_at and later.opened_at and later.likeness.based_at):
        return False
    has_it = later.likeness.base == merged.merge_commit or later.likeness.based_at > merged.merged_at
    return has_it and later.opened_at > merged.merged_at
