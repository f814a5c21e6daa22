"""Turns a ranking into suggestions: who is offered, who is passed over, and why."""

import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from reviewers.availability import Availability
from reviewers.models import Role
from reviewers.picks import IS_AUTHOR, MOST_OF_A_KIND, Pick, Standing
from reviewers.routing.claims import Topic
from reviewers.routing.ranker import Ranking
from reviewers.routing.reasons import Records

MOST_RESERVES = 4
MOST_FALLBACKS = 2
# Off the roster, nobody further down is worth a mention.
DEEPEST_OUTSIDER = 15


@dataclass(frozen=True)
class Advisor:
    members: Mapping[int, Availability]
    barred: Collection[int]  # Emeritus people, and machines.
    has_roster: bool

    def advise(self, ranking: Ranking, topics: Sequence[Topic], *, authors: Collection[int]) -> list[Pick]:
        """Best first, reviewers before committers. `authors` holds every identity that may be the author."""
        picks = sorted(self._experts(ranking, topics, authors), key=self._is_committer)
        picks += list(self._fallbacks(picks, authors, seed=ranking.comparison.change.id))
        # With no reasons these are not shown, but whatever assigns people must know of them.
        aliases = (self.members.keys() & authors) - {
            ranking.comparison.change.author,
            *(pick.person for pick in picks),
        }
        return picks + [
            Pick(person, Standing.PASSED_OVER, (), obstacle=IS_AUTHOR) for person in sorted(aliases)
        ]

    def _experts(self, ranking: Ranking, topics: Sequence[Topic], authors: Collection[int]) -> Iterator[Pick]:
        records = Records(ranking.comparison)
        taken: Counter[tuple[Standing, bool]] = Counter()
        author = ranking.comparison.change.author
        for place, person in enumerate([*([] if author is None else [author]), *ranking.people]):
            standing = self._standing(person, authors)
            if standing is None or (person not in self.members and place > DEEPEST_OUTSIDER):
                continue
            pick = Pick(person, standing, (), fit=ranking.fits.get(person, 0))
            if standing == Standing.SUGGESTED and taken[standing, self._is_committer(pick)] >= MOST_OF_A_KIND:
                pick = replace(pick, standing=Standing.RESERVE)
            kind = (pick.standing, self._is_committer(pick))
            if taken[kind] >= (MOST_RESERVES if pick.standing == Standing.RESERVE else MOST_OF_A_KIND):
                continue
            if (pick := self._explained(pick, ranking, records, topics, authors)).reasons:
                taken[kind] += 1
                yield pick

    def _standing(self, person: int, authors: Collection[int]) -> Standing | None:
        if person in self.barred:
            return None
        if member := self.members.get(person):
            return Standing.PASSED_OVER if person in authors or member.obstacle else Standing.SUGGESTED
        if person in authors:
            return None
        return Standing.OFF_ROSTER if self.has_roster else Standing.SUGGESTED

    def _explained(
        self,
        pick: Pick,
        ranking: Ranking,
        records: Records,
        topics: Sequence[Topic],
        authors: Collection[int],
    ) -> Pick:
        person, record = pick.person, records.of(pick.person)
        claims = [claim for claim in ranking.claims if claim.person == person]
        weighed = [(ranking.from_history.get(person, 0), reason) for reason in record.reasons]
        weighed += [(claim.weight, claim.reason) for claim in claims]
        obstacle = self.members[person].obstacle if person in self.members else None
        if person in authors:
            sole = (f", and {claim.sole_in} has no other owner" for claim in claims if claim.sole_in)
            obstacle = IS_AUTHOR + next(sole, "")
        return replace(
            pick,
            reasons=tuple(reason for _, reason in sorted(weighed, key=lambda each: -each[0])),
            obstacle=obstacle or "",
            areas=tuple(topic.id for topic in topics if topic.is_covered_by(person, record.known_paths)),
        )

    def _fallbacks(self, picks: Sequence[Pick], authors: Collection[int], seed: str) -> Iterator[Pick]:
        """The least loaded people, for the first look and the last, where evidence offers nobody."""
        suggested = [pick for pick in picks if pick.standing == Standing.SUGGESTED]
        roles = [] if suggested else [Role.REVIEWER]
        if not any(map(self._is_committer, suggested)):
            # When those who know the code cannot take it, a committer can find someone who will.
            are_out = any(pick.obstacle and pick.person not in authors for pick in picks)
            roles.insert(0 if are_out else len(roles), Role.COMMITTER)
        # Among equals, a different person comes first for each change.
        order = {
            person: (member.load, zlib.crc32(f"{person} {seed}".encode()))
            for person, member in self.members.items()
            if self._standing(person, authors) == Standing.SUGGESTED
        }
        for role in roles:
            free = sorted(
                (person for person in order if self.members[person].role == role), key=order.__getitem__
            )
            for person in free[:MOST_FALLBACKS]:
                yield Pick(
                    person,
                    Standing.FALLBACK,
                    (f"No evidence for this code, but among the least loaded {role}s",),
                )

    def _is_committer(self, pick: Pick) -> bool:
        return pick.person in self.members and self.members[pick.person].role == Role.COMMITTER
