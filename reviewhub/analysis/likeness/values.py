"""What is compared of a pull request. Lines are kept only as short hashes, odd if they were added."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

HASH_RANGE = 2**32


@dataclass(frozen=True)
class FileLikeness:
    path: str  # In the base, if it is there.
    is_new: bool = False
    code: frozenset[int] = frozenset()  # The changed lines that do something.
    rest: frozenset[int] = frozenset()  # Comments, imports, moved lines, and all of tests and docs.
    touched: frozenset[str] = frozenset()  # The functions and classes of the base that it edits.
    defined: frozenset[str] = frozenset()  # Those that it adds.


class Sample(NamedTuple):
    """Of many lines only the lowest hashes are kept, so that any two changes keep the same ones."""

    lines: int = 0
    below: int = HASH_RANGE


@dataclass(frozen=True)
class Likeness:
    """A change, without what a rebase or a small edit would alter."""

    files: tuple[FileLikeness, ...]
    code: Sample
    rest: Sample
    fingerprint: str  # Of the whole diff. Empty if it changes nothing.
    commits: tuple[int, ...]  # By author, time and subject, which outlast a rebase.
    base: str
    based_at: datetime | None  # When its base was committed.


@dataclass(frozen=True)
class NamedIssue:
    reference: str  # As in "#77" or "acme/gears#77".
    closes: bool = False
    is_umbrella: bool = False  # A roadmap, a tracking issue or an RFC, which many changes serve.


@dataclass(frozen=True)
class Submission:
    """A likeness, with what can change without a push."""

    number: int
    likeness: Likeness
    title: str = ""
    body: str = ""
    author: str = ""  # Empty if unknown.
    base_branch: str = ""
    issues: tuple[NamedIssue, ...] = ()
    opened_at: datetime | None = None
    merged_at: datetime | None = None
    merge_commit: str = ""


@dataclass(frozen=True)
class Verdict:
    """Why two are duplicates."""

    evidence: tuple[str, ...]  # The strongest first.
    paths: tuple[str, ...]
