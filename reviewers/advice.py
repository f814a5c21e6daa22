"""Turns a ranking into suggestions: who is offered, who is passed over, and why."""

import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from reviewers.availability import Availability
from reviewers.models import Role
from reviewers.picks import HAS_RELEASED, IS_AUTHOR, MOST_OF_A_KIND, Pick, Standing
from reviewers.routing.claims import Topic
from reviewers.routing.ranker import Ranking
from reviewers.routing.reasons import Record, Records

MOST_FALLBACKS = 2
# Off the roster, nobody further down is worth a mention.
DEEPEST_OUTSIDER = 15

_MOST = {Standing.SUGGESTED: MOST_OF_A_KIND, Standing.OFF_ROSTER: MOST_OF_A_KIND, Standing.RESERVE: 4}


@dataclass(frozen=True)
class Advisor:
    members: Mapping[int, Availability]
    barred: Collection[int]  # Emeritus people, and machines.
    has_roster: bool

    def advise(
        self,
        ranking: Ranking,
        topics: Sequence[Topic],
        *,
        authors: Collection[int],
        released: Collection[int] = (),
    ) -> list[Pick]:
        """Best first, reviewers before committers. `authors` holds every identity that may be the author."""
        change = ranking.comparison.change
        obstacles = {person: member.obstacle for person, member in self.members.items() if member.obstacle}
        obstacles |= dict.fromkeys(released, HAS_RELEASED) | dict.fromkeys(authors, IS_AUTHOR)
        picks = sorted(
            self._experts(ranking, topics, obstacles), key=lambda pick: self._is_committer(pick.person)
        )
        picks += list(self._fallbacks(picks, obstacles, seed=change.id))
        # With no reasons these are not shown, but whatever assigns people must know of them.
        aliases = (self.members.keys() & authors) - {change.author, *(pick.person for pick in picks)}
        return picks + [
            Pick(person, Standing.PASSED_OVER, (), obstacle=IS_AUTHOR) for person in sorted(aliases)
        ]

    def _experts(
        self, ranking: Ranking, topics: Sequence[Topic], obstacles: Mapping[int, str]
    ) -> Iterator[Pick]:
        records, claimed = Records(ranking.comparison), {claim.person for claim in ranking.claims}
        taken: Counter[tuple[Standing, bool]] = Counter()
        author = ranking.comparison.change.author
        best, rest = ranking.people[:DEEPEST_OUTSIDER], ranking.people[DEEPEST_OUTSIDER:]
        for person in [
            *([] if author is None else [author]),
            *best,
            *filter(self.members.__contains__, rest),
        ]:
            if (standing := self._standing(person, obstacles)) is None:
                continue
            is_committer = self._is_committer(person)
            if taken[Standing.SUGGESTED, is_committer] >= MOST_OF_A_KIND:
                if standing == Standing.PASSED_OVER:
                    continue  # They would not have been shown anyway.
                standing = Standing.RESERVE if standing == Standing.SUGGESTED else standing
            if taken[standing, is_committer] >= _MOST.get(standing, len(self.members)):
                continue
            if (record := records.of(person)).reasons or person in claimed:
                taken[standing, is_committer] += 1
                pick = Pick(person, standing, (), ranking.fits.get(person, 0), obstacles.get(person, ""))
                yield _explained(pick, ranking, record, topics)

    def _standing(self, person: int, obstacles: Mapping[int, str]) -> Standing | None:
        if person in self.barred:
            return None
        if person in obstacles:
            return Standing.PASSED_OVER if person in self.members else None
        return Standing.OFF_ROSTER if self.has_roster and person not in self.members else Standing.SUGGESTED

    def _fallbacks(self, picks: Sequence[Pick], obstacles: Mapping[int, str], seed: str) -> Iterator[Pick]:
        """The least loaded people, for the first look and the last, where evidence offers nobody."""
        offered = {self._is_committer(pick.person) for pick in picks if pick.standing == Standing.SUGGESTED}
        roles = [role for role in (Role.REVIEWER, Role.COMMITTER) if (role == Role.COMMITTER) not in offered]
        # When those who know the code cannot take it, a committer can find someone who will.
        if any(pick.obstacle and not pick.obstacle.startswith(IS_AUTHOR) for pick in picks):
            roles.reverse()
        free = [person for person in self.members if self._standing(person, obstacles) == Standing.SUGGESTED]
        # Among equals, a different person comes first for each change.
        free.sort(key=lambda person: (self.members[person].load, zlib.crc32(f"{person} {seed}".encode())))
        for role in roles:
            reason = f"No evidence for this code, but among the least loaded {role}s"
            for person in [person for person in free if self.members[person].role == role][:MOST_FALLBACKS]:
                yield Pick(person, Standing.FALLBACK, (reason,))

    def _is_committer(self, person: int) -> bool:
        return person in self.members and self.members[person].role == Role.COMMITTER


def _explained(pick: Pick, ranking: Ranking, record: Record, topics: Sequence[Topic]) -> Pick:
    claims = [claim for claim in ranking.claims if claim.person == pick.person]
    weighed = [(ranking.from_history.get(pick.person, 0), reason) for reason in record.reasons]
    weighed += [(claim.weight, claim.reason) for claim in claims]
    sole = (f", and {claim.sole_in} has no other owner" for claim in claims if claim.sole_in)
    return replace(
        pick,
        reasons=tuple(reason for _, reason in sorted(weighed, key=lambda each: -each[0])),
        obstacle=IS_AUTHOR + next(sole, "") if pick.obstacle == IS_AUTHOR else pick.obstacle,
        areas=tuple(topic.id for topic in topics if topic.is_covered_by(pick.person, record.known_paths)),
    )
