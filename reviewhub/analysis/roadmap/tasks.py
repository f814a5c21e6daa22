"""An issue's task lists, phase by phase."""

import re
from collections import Counter
from dataclasses import dataclass

from reviewhub.analysis.fingerprints import digest
from reviewhub.analysis.roadmap.passages import Passage, passages_in
from reviewhub.analysis.roadmap.words import gist_of

MOST_TASKS = 500

# What an issue form has its writer confirm is no work.
_PLEDGE = re.compile(
    r"(?:\d\. )?(?:Make sure you\b"
    r"|I(?:['\N{RIGHT SINGLE QUOTATION MARK}](?!ll)\w+)? (?!will |need |plan )[a-z])"
)
_PLEDGE_TITLE = re.compile(r"before (?:submitting|you submit|posting)|code of conduct", re.IGNORECASE)


@dataclass(frozen=True)
class TaskList:
    phases: dict[str, dict[str, Passage]]  # By title, and then by key.
    struck_out: int
    left_over: int  # Past `MOST_TASKS`.


def tasks_in(markdown: str) -> TaskList:
    found = [each for each in passages_in(markdown) if each.box and each.text and not _is_pledge(each)]
    standing = [task for task in found if not task.is_struck]
    tasks = standing[:MOST_TASKS]
    shared = _count_shared_titles(tasks)
    phases: dict[str, dict[str, Passage]] = {}
    for key, task in zip(_keys_of(tasks), tasks, strict=True):
        phases.setdefault(" / ".join(task.titles[shared:]), {})[key] = task
    return TaskList(phases, len(found) - len(standing), len(standing) - len(tasks))


def _is_pledge(task: Passage) -> bool:
    return bool(_PLEDGE.match(task.text) or any(map(_PLEDGE_TITLE.search, task.titles[-1:])))


def _count_shared_titles(tasks: list[Passage]) -> int:
    """Outer titles that all the tasks stand under tell no phase from another."""
    levels = zip(*(task.titles[:-1] for task in tasks), strict=False)
    is_shared = [len(set(level)) == 1 for level in levels]
    return [*is_shared, False].index(False)


def _keys_of(tasks: list[Passage]) -> list[str]:
    """From the words alone, as people move items and add names and numbers. Only twins need their place."""
    gists = [gist_of(task.text) or task.text for task in tasks]
    twins, keys = Counter(gists), []
    seen: Counter[str] = Counter()
    for gist, task in zip(gists, tasks, strict=True):
        place = [*task.titles[-1:], *(gist_of(parent.text) for parent in task.parents)]
        identity = digest(gist, place if twins[gist] > 1 else None)
        keys.append(digest(identity, seen[identity]))
        seen[identity] += 1
    return keys
