"""What a project says about who knows a change: the roster's areas, and CODEOWNERS."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field

from reviewers.codeowners import CodeOwners

# Beside history, whose weight grows to 1.
AREA_WEIGHT = 0.3
CODE_OWNER_WEIGHT = 0.3
# Owning everything says little about one change.
WHOLE_REPOSITORY_FACTOR = 0.25
AREA_OWNER_FACTOR = 2


@dataclass(frozen=True)
class Topic:
    """An area that a change is in, and the people who stand for it."""

    id: int
    name: str
    evidence: str
    strength: float
    paths: Collection[str] = ()  # Those of the change that lie in it.
    listers: Mapping[int, str] = field(default_factory=dict)  # With their words, if not its name.
    owners: Collection[int] = ()

    def tie_of(self, person: int) -> str:
        if person in self.owners:
            return f"Owns the area {self.name}"
        said = self.listers[person]
        return f"Lists “{said}”, for the area {self.name}" if said else f"Lists {self.name} as an area"

    def is_covered_by(self, person: int, known_paths: Set[str]) -> bool:
        return person in self.listers or person in self.owners or not known_paths.isdisjoint(self.paths)


@dataclass(frozen=True)
class Claim:
    person: int
    weight: float
    reason: str
    sole_in: str = ""  # What nobody else stands for.


def of_areas(topics: Sequence[Topic]) -> Iterator[Claim]:
    """An area's weight is split among its people, so a rare speciality says more than a common one."""
    for topic in topics:
        parts = dict.fromkeys(topic.listers, 1) | dict.fromkeys(topic.owners, AREA_OWNER_FACTOR)
        for person, part in parts.items():
            weight = AREA_WEIGHT * topic.strength * part / sum(parts.values())
            yield Claim(
                person,
                weight,
                f"{topic.tie_of(person)}, and {topic.evidence}",
                topic.name if len(parts) == 1 else "",
            )


def of_code_owners(paths: Sequence[str], rules: CodeOwners, people: Mapping[str, int]) -> Iterator[Claim]:
    """`people` holds the owners that are known, by handle or address in lower case."""
    shares: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    sole = set()
    lines = Counter((rule.pattern, rule.owners) for path in paths if (rule := rules.rule_for(path)))
    for (pattern, names), count in lines.items():
        owners = dict.fromkeys(people[name.lower()] for name in names if name.lower() in people)
        place, factor = ("the whole repository", WHOLE_REPOSITORY_FACTOR) if pattern == "*" else (pattern, 1)
        for person in owners:
            shares[person][place] += factor * count / len(paths) / len(owners)
        if len(names) == 1:
            sole.add(place)
    for person, by_place in shares.items():
        place = max(by_place, key=by_place.__getitem__)
        weight = CODE_OWNER_WEIGHT * sum(by_place.values())
        yield Claim(person, weight, f"Code owner of {place}", place if place in sole else "")
