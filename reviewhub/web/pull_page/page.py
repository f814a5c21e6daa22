"""Arranges what the tabs of a pull request's page share."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from reviewers.models import Member, Role
from reviewhub.analysis.report import Report
from reviewhub.pulls import analyses
from reviewhub.pulls.coverage import review_load
from reviewhub.pulls.models import Analysis, ChangedFile, Finding, PullRequest, Review, Stance, Suggestion
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.workflow.gathering import open_dependencies, team_of
from reviewhub.workflow.panel import Panel, Seat
from reviewhub.workflow.policy import Policy


@dataclass(frozen=True)
class SeatView:
    seat: Seat
    state: str
    tone: str = ""


@dataclass(frozen=True)
class CandidateView:
    suggestion: Suggestion
    role: Role | None
    load: int


class PullPage:
    def __init__(self, pull: PullRequest, viewer: Viewer) -> None:
        self.pull = pull
        self.policy = Policy.of(viewer, pull.repository)
        self._team = team_of(pull.repository.roster)
        self.panel = Panel(pull, self._team)
        self.is_author = self.policy.is_author_of(pull)
        self.why_not_assign = self.policy.why_not_assign(pull)
        self.why_not_review = self.policy.why_not_review(pull)
        self.why_not_dismiss = self.policy.why_not_dismiss(pull)

    @property
    def is_settling(self) -> bool:
        """The workers have yet to analyse or to route it."""
        is_routed = self.pull.routed_epoch == self.pull.repository.routing_epoch
        return self.pull.is_open and (self.pull.analysis == Analysis.PENDING or not is_routed)

    @property
    def version(self) -> str:
        """Changes with each step that the workers take."""
        pull = self.pull
        return f"{pull.state}:{pull.head}:{pull.added}:{pull.analysis}:{pull.routed_epoch}"

    @property
    def has_done_their_part(self) -> bool:
        """The viewer's approval stands, and is the highest that their role can give."""
        highest = Stance.Kind.FINAL_APPROVAL if self.policy.role == Role.COMMITTER else Stance.Kind.APPROVAL
        return any(
            (each.person, each.kind) == (self.policy.person, highest) for each in self.pull.stances.all()
        )

    @cached_property
    def findings(self) -> list[Finding]:
        return analyses.current_findings(self.pull)

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.dismissal_id]

    @property
    def dismissed_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.dismissal_id]

    @cached_property
    def findings_outside_diff(self) -> list[Finding]:
        return [
            finding
            for finding in self.open_findings
            if self.changed_paths.isdisjoint(place.path for place in finding.places)
        ]

    @cached_property
    def report(self) -> Report | None:
        return analyses.load_report(self.pull, self.findings)

    @cached_property
    def changed_paths(self) -> set[str]:
        return set(ChangedFile.objects.filter(revision=self.pull.revision_id).values_list("path", flat=True))

    @cached_property
    def dependencies(self) -> list[int]:
        return open_dependencies(self.pull) if self.pull.is_open else []

    @cached_property
    def seats(self) -> list[SeatView]:
        return [SeatView(seat, *self._state_of(seat)) for seat in self.panel.seats]

    @property
    def hand_offs(self) -> list[Review]:
        """The notes that reviewers left for the committer, while their approval stands."""
        current = (view.seat.review for view in self.seats if view.tone == "good")
        return [review for review in current if review and review.body]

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
        return [
            CandidateView(s, self._team.roles.get(s.person_id), self._load[s.person_id]) for s in suggestions
        ]

    @cached_property
    def _load(self) -> Counter[int]:
        return review_load(self.pull.repository.roster)

    def _state_of(self, seat: Seat) -> tuple[str, str]:
        stance = next((each for each in self.pull.stances.all() if each.person == seat.person), None)
        if stance is None:
            return (seat.review.get_verdict_display() if seat.review else "Assigned"), ""
        is_hand_off = stance.kind == Stance.Kind.APPROVAL and stance.review.is_hand_off
        tones = {Stance.Kind.OBJECTION.value: "bad", Stance.Kind.OUTDATED.value: "warn"}
        tone = "good" if stance.vouches else tones.get(stance.kind, "")
        return "Marked ready" if is_hand_off else stance.get_kind_display(), tone
