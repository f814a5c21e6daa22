"""The ways in which two pull requests can be alike without competing."""

import re

from reviewhub.analysis.likeness.overlap import Overlap, Shared
from reviewhub.analysis.likeness.values import Submission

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


def are_stacked(overlap: Overlap) -> bool:
    """They have part of their history in common, or one is the other and much more."""
    ours, theirs = overlap.first.commits, overlap.second.commits
    if ours != theirs and ours & theirs:
        return True
    return _holds_the_other(overlap.code if overlap.code.smaller else overlap.lines)


def _holds_the_other(lines: Shared) -> bool:
    more = lines.larger - lines.smaller
    return lines.of_smaller >= _NEARLY_ALL and more > max(_SMALL_EDIT, lines.smaller / 2)


def _declares(upper: Submission, lower: Submission) -> bool:
    lists = _BUILDS_ON.findall(f"{upper.title}\n{upper.body}")
    return str(lower.number) in _NUMBER.findall(" ".join(lists))


def _follows(later: Submission, merged: Submission) -> bool:
    """It was begun on a base that had the other in it, so what it changes was still to do."""
    if not (merged.merged_at and later.opened_at and later.likeness.based_at):
        return False
    has_it = later.likeness.base == merged.merge_commit or later.likeness.based_at > merged.merged_at
    return has_it and later.opened_at > merged.merged_at
