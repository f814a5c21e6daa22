from dataclasses import dataclass

from reviewhub.analysis.rule import Rule
from reviewhub.analysis.rules import RULES
from reviewhub.analysis.wording import listing
from reviewhub.errors import BadInput


@dataclass(frozen=True)
class Standards:
    """The rules that a project reviews by."""

    name: str
    rules: tuple[Rule, ...]


DEFAULT = Standards("default", tuple(RULES.values()))
PACKS = {DEFAULT.name: DEFAULT}


def load_pack(name: str) -> Standards:
    if name not in PACKS:
        raise BadInput(
            f"There is no standards pack called {name!r}. Use one of: {listing(PACKS, most=None)}."
        )
    return PACKS[name]
