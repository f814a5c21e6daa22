"""Who can be nominated, and when a nomination has the support that it needs."""

import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from reviewers.rule_of_thumb import Progress, Rule, Tally

_NO_ORGANISATION = frozenset({"", "unknown", "na", "tbd"})


def organisation_key(name: str) -> str:
    """The same for "Red Hat", "redhat" and "Red-Hat". Empty if it names no organisation."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    key = "".join(character for character in folded if unicodedata.category(character)[0] not in "CPZ")
    return "" if key in _NO_ORGANISATION else key


@dataclass(frozen=True)
class Supporter:
    """Someone who has put their name to a nomination, as the roster has them now."""

    person_id: int
    name: str
    organisation: str
    is_committer: bool = True

    @property
    def why_not_counted(self) -> str | None:
        if not self.is_committer:
            return "No longer a committer"
        return None if organisation_key(self.organisation) else "Organisation unknown"


@dataclass(frozen=True)
class Support:
    supporters: Sequence[Supporter]

    @property
    def counted(self) -> list[Supporter]:
        return [supporter for supporter in self.supporters if not supporter.why_not_counted]

    @property
    def is_complete(self) -> bool:
        return len(self._organisations) >= 2

    @property
    def lack(self) -> str | None:
        if self.is_complete:
            return None
        if not self.counted:
            return "It needs two committers from different organisations."
        return f"It needs a second committer, from outside {self.counted[0].organisation}."

    def includes(self, person_id: int) -> bool:
        return any(supporter.person_id == person_id for supporter in self.supporters)

    def would_gain_from(self, organisation: str) -> bool:
        """An unknown organisation may turn out to be a new one."""
        return not self.is_complete and organisation_key(organisation) not in self._organisations

    @property
    def _organisations(self) -> set[str]:
        return {organisation_key(supporter.organisation) for supporter in self.counted}


@dataclass(frozen=True)
class Evidence:
    """What a nomination rests on at one moment. Pull requests are named as `owner/name#12`, latest first."""

    progress: Progress
    support: Support
    reach: Sequence[str]
    merged: Sequence[str]
    reviewed: Sequence[str]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, kept: dict[str, Any]) -> Self:
        progress = Progress(Tally(**kept["progress"]["tally"]), Rule(**kept["progress"]["rule"]))
        support = Support([Supporter(**each) for each in kept["support"]["supporters"]])
        return cls(progress, support, kept["reach"], kept["merged"], kept["reviewed"])
