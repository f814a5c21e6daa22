from dataclasses import dataclass
from enum import StrEnum

from reviewhub.analysis.wording import count

_MOST_ITEMS_AT_A_GLANCE = 25


class Progress(StrEnum):
    DONE = "done"
    ADDRESSED = "addressed"
    PARTLY = "partly"
    OPEN = "open"

    @property
    def label(self) -> str:
        return {"done": "Done", "addressed": "Addressed here", "partly": "Partly done", "open": "Open"}[self]


@dataclass(frozen=True, kw_only=True)
class Item:
    key: str  # Stays the same while its words do.
    text: str
    progress: Progress
    evidence: tuple[str, ...] = ()  # Sentences.
    paths: tuple[str, ...] = ()  # The changed files that the evidence rests on.
    is_inferred: bool = False
    depth: int = 0  # How many items it is nested in.
    corrected_by: str = ""
    note: str = ""  # What they wrote.
    uncorrected: Progress | None = None  # What it would be without their correction.


@dataclass(frozen=True, kw_only=True)
class Phase:
    title: str  # Empty for a list under no heading.
    items: tuple[Item, ...]
    is_blocked: bool = False  # The change has a critical finding, so even its tested code may not work.

    @property
    def done(self) -> int:
        return len(self._that_are(Progress.DONE))

    @property
    def done_if_merged(self) -> int:
        return self.done + len(self._that_are(Progress.ADDRESSED))

    @property
    def partly_done(self) -> int:
        return len(self._that_are(Progress.PARTLY))

    @property
    def is_touched(self) -> bool:
        """The change, or a reviewer, has a part in one of its items."""
        at_work = (Progress.ADDRESSED, Progress.PARTLY)
        return any(item.progress in at_work or item.corrected_by for item in self.items)

    @property
    def completion(self) -> str:
        """In words, with the counts. Only whole items count."""
        parts = [f"{self.done} of {len(self.items)} done"]
        if addressed := self._that_are(Progress.ADDRESSED):
            condition = "is fixed and merged" if self.is_blocked else "is merged"
            inferred = sum(item.is_inferred for item in addressed)
            doubt = f" ({inferred} inferred)" if inferred else ""
            parts.append(f"{self.done_if_merged} of {len(self.items)} once this change {condition}{doubt}")
        if self.partly_done:
            parts.append(f"{self.partly_done} partly done")
        return "; ".join(parts)

    def _that_are(self, progress: Progress) -> list[Item]:
        return [item for item in self.items if item.progress is progress]


@dataclass(frozen=True, kw_only=True)
class Roadmap:
    """An issue that a pull request links or mentions."""

    reference: str  # Such as `#10`, or a file's name.
    number: int | None = None  # Only for an issue of the change's own repository.
    title: str = ""
    url: str = ""
    is_closed: bool = False
    is_closed_by_change: bool = False  # Merging closes it.
    phases: tuple[Phase, ...] = ()
    struck_out: int = 0  # Such items are in no phase.
    problem: str = ""  # Why it could not be read.

    @property
    def items(self) -> list[Item]:
        return [item for phase in self.phases for item in phase.items]

    @property
    def is_long(self) -> bool:
        return len(self.items) > _MOST_ITEMS_AT_A_GLANCE

    @property
    def remarks(self) -> list[str]:
        """Sentences on the issue as a whole."""
        remarks = []
        unfinished = sum(len(phase.items) - phase.done_if_merged for phase in self.phases)
        if unfinished and self.is_closed_by_change and not self.is_closed:
            remarks.append(f"Merging closes {self.reference} with {count(unfinished, 'item')} unfinished.")
        if self.struck_out:
            remarks.append(f"The counts leave out {count(self.struck_out, 'struck-out item')}.")
        return remarks


@dataclass(frozen=True, kw_only=True)
class StrayCorrection:
    """One whose item is reworded or gone."""

    issue: int
    key: str
    text: str
    by: str


@dataclass(frozen=True, kw_only=True)
class Alignment:
    roadmaps: tuple[Roadmap, ...] = ()
    notes: tuple[str, ...] = ()  # Sentences on what was not read.
    stray_corrections: tuple[StrayCorrection, ...] = ()

    @property
    def has_items(self) -> bool:
        return any(roadmap.phases for roadmap in self.roadmaps)
