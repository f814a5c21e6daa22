"""Who is reviewing a pull request, what each has said, and who else could."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from reviewers.models import Member, Person, Role
from reviewhub.pulls.coverage import review_load
from reviewhub.pulls.models import Assignment, Delivery, PullRequest, Review, Stance, Suggestion
from reviewhub.web.pull_page.writes import Writes
from reviewhub.workflow.gathering import team_of
from reviewhub.workflow.panel import Panel, Seat

_TONES = {
    Stance.Kind.FINAL_APPROVAL: "good",
    Stance.Kind.APPROVAL: "good",
    Stance.Kind.OUTDATED: "warn",
    Stance.Kind.OBJECTION: "bad",
}


@dataclass(frozen=True)
class SeatView:
    seat: Seat
    stance: Stance | None
    unsent: Delivery | None  # Of their review.

    @property
    def state(self) -> str:
        if self.stance:
            is_hand_off = self.stance.kind == Stance.Kind.APPROVAL and self.stance.review.is_hand_off
            return "Marked ready" if is_hand_off else self.stance.get_kind_display()
        if self.seat.review:
            return self.seat.review.get_verdict_display()
        is_claim = self.seat.assignment and self.seat.assignment.kind == Assignment.Kind.CLAIM
        return "Claimed it" if is_claim else "Assigned"

    @property
    def tone(self) -> str:
        return _TONES.get(Stance.Kind(self.stance.kind), "") if self.stance else ""


@dataclass(frozen=True)
class CandidateView:
    suggestion: Suggestion
    role: Role | None
    load: int


class People:
    def __init__(self, pull: PullRequest, writes: Writes) -> None:
        self.pull, self._writes = pull, writes
        self.panel = Panel(pull, team_of(pull.repository.roster))

    @cached_property
    def seats(self) -> list[SeatView]:
        stances = {stance.person: stance for stance in self.pull.stances.all()}
        return [
            SeatView(seat, stances.get(seat.person), self._writes.unsent_of(seat.review))
            for seat in self.panel.seats
        ]

    def review_by(self, person: Person | None) -> Review | None:
        return next((seat.review for seat in self.panel.seats if seat.person == person), None)

    def is_assigned(self, person: Person | None) -> bool:
        return any(seat.assignment for seat in self.panel.seats if seat.person == person)

    def holding(self, kind: Stance.Kind) -> list[Person]:
        return [stance.person for stance in self.pull.stances.all() if stance.kind == kind]

    @property
    def notes(self) -> list[Stance]:
        """The objections that stand. With none, the approvals that carry a note for the committer."""
        stances = self.pull.stances.all()
        objections = [stance for stance in stances if stance.kind == Stance.Kind.OBJECTION]
        telling = objections or [stance for stance in stances if stance.vouches]
        return [stance for stance in telling if stance.review.body]

    @property
    def is_short_of_someone(self) -> bool:
        """Otherwise the suggestions are folded away."""
        is_on_offer = any(turn.pool for turn in self.pull.turns.all())
        return is_on_offer or not self.panel.reviewers or self.panel.second is not None

    @property
    def suggested(self) -> list[CandidateView]:
        return self._candidates(self.panel.suggested)

    @property
    def off_roster(self) -> list[CandidateView]:
        return self._candidates(self.panel.off_roster)

    @cached_property
    def assignable(self) -> list[Member]:
        members = self.pull.repository.roster.members.active().by_name()
        return [member for member in members if member.person_id != self.pull.author_id]

    def _candidates(self, suggestions: list[Suggestion]) -> list[CandidateView]:
        roles = self.panel.team.roles
        return [CandidateView(s, roles.get(s.person_id), self._load[s.person_id]) for s in suggestions]

    @cached_property
    def _load(self) -> Counter[int]:
        shown = [each.person_id for each in (*self.panel.suggested, *self.panel.off_roster)]
        return review_load(self.pull.repository.roster, of=shown)
