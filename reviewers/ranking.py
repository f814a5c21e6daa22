"""Ranks people for a pull request, and says why."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from django.db import models

from reviewers.areas import AreaMatch
from reviewers.codeowners import CodeOwners
from reviewers.experience import Experience, Familiarity
from reviewers.models import Role

AREA_WEIGHT = 0.35
CODE_OWNER_WEIGHT = 0.4
REVIEW_WEIGHT = 1.0
AUTHORSHIP_WEIGHT = 0.8
LOAD_PENALTY = 0.05
# Committers' time is the scarcest, so a reviewer who is nearly as good gets the first look.
COMMITTER_FACTOR = 0.7
# CODEOWNERS goes stale. An owner who is off the roster and absent from this code's history may have left.
UNPROVEN_OWNER_FACTOR = 0.1
LEAST_SCORE = 0.005
MOST_OF_A_KIND = 5


class Standing(models.TextChoices):
    SUGGESTED = "suggested"
    RESERVE = "reserve"  # Backed by evidence, but too far down the list to show.
    FALLBACK = "fallback"
    OFF_ROSTER = "off_roster"
    PASSED_OVER = "passed_over"


@dataclass(frozen=True)
class Candidate:
    """A person as the ranker sees them. `role` is None off the roster."""

    id: int
    name: str
    role: Role | None = None
    owner_names: Collection[str] = ()
    areas: Collection[int] = ()
    load: int = 0
    capacity: int | None = None
    away_until: date | None = None
    accepts_suggestions: bool = True

    @property
    def why_unavailable(self) -> str | None:
        if not self.accepts_suggestions:
            return "Asked not to be suggested"
        if self.away_until:
            return f"Away until {self.away_until.day} {self.away_until:%B}"
        if self.capacity is not None and self.load >= self.capacity:
            return f"At capacity, with {self.load} of {self.capacity} reviews"
        return None


@dataclass(frozen=True)
class Pick:
    person: int
    standing: Standing
    reasons: tuple[str, ...]
    fit: float = 0


@dataclass
class _Case:
    """The evidence for one person."""

    parts: list[tuple[float, str]] = field(default_factory=list)

    @property
    def score(self) -> float:
        return sum(weight for weight, _ in self.parts)

    @property
    def reasons(self) -> tuple[str, ...]:
        return tuple(reason for _, reason in sorted(self.parts, key=lambda part: -part[0]))


class Ranker:
    def __init__(
        self,
        candidates: Iterable[Candidate],
        *,
        written: Experience,
        reviewed: Experience,
        has_roster: bool,
    ) -> None:
        self._candidates = {candidate.id: candidate for candidate in candidates}
        self._members = [candidate for candidate in self._candidates.values() if candidate.role]
        self._by_owner_name = {
            name.lower(): candidate
            for candidate in self._candidates.values()
            for name in candidate.owner_names
        }
        self._histories = (("Reviewed", reviewed, REVIEW_WEIGHT), ("Wrote", written, AUTHORSHIP_WEIGHT))
        self._has_roster = has_roster

    def rank(
        self,
        paths: Sequence[str],
        *,
        areas: Sequence[AreaMatch],
        code_owners: CodeOwners,
        authors: Collection[int],
    ) -> list[Pick]:
        """Best first. `authors` holds every identity that may be the author."""
        cases: dict[int, _Case] = defaultdict(_Case)
        self._weigh_areas(cases, areas)
        self._weigh_history(cases, paths)
        self._weigh_ownership(cases, paths, code_owners)

        experts = [
            self._candidates[person]
            for person, case in cases.items()
            if person in self._candidates and case.score >= LEAST_SCORE
        ]
        experts.sort(key=lambda expert: (-_fit(expert, cases[expert.id]), expert.name.lower()))
        picks: list[Pick] = []
        taken: Counter[tuple[Standing, bool]] = Counter()
        for expert in experts:
            if pick := self._place(expert, cases[expert.id], is_author=expert.id in authors):
                kind = (pick.standing, expert.role == Role.COMMITTER)
                taken[kind] += 1
                if taken[kind] <= MOST_OF_A_KIND:
                    picks.append(pick)
        return picks + self._fallbacks(picks, authors)

    def _place(self, expert: Candidate, case: _Case, *, is_author: bool) -> Pick | None:
        if not expert.role:
            standing = Standing.OFF_ROSTER if self._has_roster else Standing.SUGGESTED
            return None if is_author else Pick(expert.id, standing, case.reasons)
        if obstacle := "Is the author" if is_author else expert.why_unavailable:
            return Pick(expert.id, Standing.PASSED_OVER, (obstacle,))
        return Pick(expert.id, Standing.SUGGESTED, case.reasons, min(1, case.score))

    def _fallbacks(self, picks: Sequence[Pick], authors: Collection[int]) -> list[Pick]:
        """The least loaded people, for the first look and the last, where evidence offers nobody."""
        suggested = [self._candidates[pick.person] for pick in picks if pick.standing == Standing.SUGGESTED]
        roles = [] if suggested else [Role.REVIEWER]
        if not any(candidate.role == Role.COMMITTER for candidate in suggested):
            roles.append(Role.COMMITTER)
        free = [m for m in self._members if m.id not in authors and not m.why_unavailable]
        free.sort(key=lambda member: (member.load, member.name.lower()))
        return [
            Pick(
                member.id,
                Standing.FALLBACK,
                (f"No evidence for this code, but among the least loaded {role}s",),
            )
            for role in roles
            for member in [member for member in free if member.role == role][:2]
        ]

    def _weigh_areas(self, cases: Mapping[int, _Case], areas: Sequence[AreaMatch]) -> None:
        for member in self._members:
            known = (match for match in areas if match.area.pk in member.areas)
            for position, match in enumerate(known, start=1):
                reason = f"Lists {match.area.name} as an area, and {match.evidence}"
                cases[member.id].parts.append((AREA_WEIGHT * match.strength / position, reason))

    def _weigh_ownership(self, cases: Mapping[int, _Case], paths: Sequence[str], owners: CodeOwners) -> None:
        owned: dict[int, list[str]] = defaultdict(list)
        for path in paths:
            if rule := owners.rule_for(path):
                named = (self._by_owner_name.get(owner.lower()) for owner in rule.owners)
                for person in {candidate.id for candidate in named if candidate}:
                    owned[person].append(rule.pattern)
        for person, patterns in owned.items():
            # Owning everything says little about this change.
            share = sum(0.25 if pattern == "*" else 1 for pattern in patterns) / len(paths)
            if not self._candidates[person].role and person not in cases:
                share *= UNPROVEN_OWNER_FACTOR
            pattern = Counter(patterns).most_common(1)[0][0]
            reason = f"Code owner of {'the whole repository' if pattern == '*' else pattern}"
            cases[person].parts.append((CODE_OWNER_WEIGHT * share, reason))

    def _weigh_history(self, cases: Mapping[int, _Case], paths: Sequence[str]) -> None:
        for verb, experience, weight in self._histories:
            for person, known in experience.familiarity(paths).items():
                if weight * known.score >= LEAST_SCORE:
                    reason = f"{verb} {_describe(experience, person, known)}"
                    cases[person].parts.append((weight * known.score, reason))


def _fit(candidate: Candidate, case: _Case) -> float:
    factor = COMMITTER_FACTOR if candidate.role == Role.COMMITTER else 1
    return case.score * factor / (1 + LOAD_PENALTY * candidate.load)


def _describe(experience: Experience, person: int, known: Familiarity) -> str:
    count = experience.count_changes(person, known.files or known.folders[:1])
    changes = f"{count} earlier change{'s' if count != 1 else ''}"
    if not known.files:
        return f"{changes} in {known.folders[0]}"
    if len(known.files) == 1:
        return f"{changes} to {known.files[0]}"
    best_known = max(known.files, key=lambda path: experience.count_changes(person, [path]))
    return f"{changes} to {len(known.files)} of these files, such as {best_known}"
