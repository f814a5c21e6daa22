from dataclasses import dataclass
from enum import StrEnum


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
    key: str  # Stays the same while its text does.
    text: str
    progress: Progress
    evidence: tuple[str, ...] = ()  # Sentences.
    is_inferred: bool = False
    corrected_by: str = ""


@dataclass(frozen=True, kw_only=True)
class Phase:
    title: str  # Empty for a list under no heading.
    items: tuple[Item, ...]

    @property
    def completion(self) -> str:
        """In words, with the counts."""
        done = sum(item.progress is Progress.DONE for item in self.items)
        return f"{done} of {len(self.items)} done"


@dataclass(frozen=True, kw_only=True)
class Roadmap:
    """An issue that a pull request links or mentions."""

    reference: str  # Such as `#10`, or a file's name.
    title: str = ""
    url: str = ""
    phases: tuple[Phase, ...] = ()
    problem: str = ""  # Why it could not be read.


@dataclass(frozen=True, kw_only=True)
class Alignment:
    roadmaps: tuple[Roadmap, ...] = ()
    notes: tuple[str, ...] = ()  # Sentences on what was not read.
