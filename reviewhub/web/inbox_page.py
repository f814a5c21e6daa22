"""Arranges an inbox, or an author's to-do list."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Prefetch, prefetch_related_objects
from django.utils import timezone

from reviewers.models import Member, Person
from reviewers.models.rosters import Colleague
from reviewers.picks import said_to_them
from reviewhub.analysis.report import Severity
from reviewhub.pulls import piles
from reviewhub.pulls.models import (
    Comparison,
    Finding,
    Notice,
    Pool,
    PullRequest,
    Repository,
    Snooze,
    Task,
    Turn,
    Urgency,
)
from reviewhub.pulls.piles import Pile
from reviewhub.pulls.related import Related, warnings_for
from reviewhub.workflow.briefing import Briefing, Reading
from reviewhub.workflow.gathering import conventions_of
from reviewhub.workflow.inbox import ON_OFFER, Section
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.turns.clocks import urgency

SNOOZE_DAYS = {1: "For a day", 3: "For 3 days", 7: "For a week", 30: "For a month"}

_AS_CARDS = (Pile.MERGE, Pile.FINAL_LOOK, Pile.HELD_UP, Pile.FOR_COMMITTERS)
_AT_REST = (Pile.WAITING, Pile.SNOOZED)
_POOLS = {
    Pile.FOR_COMMITTERS: Pool.COMMITTERS,
    Pile.FOR_REVIEWERS: Pool.REVIEWERS,
    Pile.SUGGESTED: Pool.REVIEWERS,
}
_ICONS = {
    Pile.MERGE: "git-merge",
    Pile.FINAL_LOOK: "circle-arrow-right",
    Pile.QUESTIONS: "message-circle-question-mark",
    Pile.REVIEW: "eye",
    Pile.ANSWERS: "scale",
    Pile.TO_DO: "pencil",
    Pile.HELD_UP: "circle-pause",
    Pile.NOTICES: "bell",
    Pile.FOR_COMMITTERS: "users",
    Pile.SUGGESTED: "lightbulb",
    Pile.CI_PERMISSION: "lock",
    Pile.FOR_REVIEWERS: "users",
    Pile.WAITING: "hourglass",
    Pile.SNOOZED: "alarm-clock",
}


@dataclass(frozen=True)
class Item:
    pull: PullRequest
    pile: Pile
    person: Person
    briefing: Briefing
    policy: Policy | None  # None where the list is only to be read.
    related: list[Related]
    waived: list[Finding]  # The P0s and P1s that were dismissed.

    @cached_property
    def own_turns(self) -> list[Turn]:
        return [turn for turn in self.pull.turns.all() if turn.person_id == self.person.pk]

    @cached_property
    def turns(self) -> list[Turn]:
        """Those that put it in this section."""
        if pool := _POOLS.get(self.pile):
            return [turn for turn in self.pull.turns.all() if turn.pool == pool]
        return self.own_turns if self.pile not in (Pile.ANSWERS, Pile.NOTICES, Pile.CI_PERMISSION) else []

    @property
    def chores(self) -> list[tuple[str, str]]:
        """What its author has to do besides their turns."""
        tasks = {turn.task for turn in self.own_turns}
        return [(task.label, why) for task, why in self.briefing.chores.items() if task not in tasks]

    @cached_property
    def longest_turn(self) -> Turn | None:
        return min(self.turns or self.pull.turns.all(), key=lambda turn: turn.since, default=None)

    @property
    def urgency(self) -> Urgency:
        """Of this turn, which may be younger than the pull request's longest."""
        turn = self.longest_turn
        if turn is None or turn.task == Task.FINISH:
            return Urgency.ON_TIME
        return urgency(timezone.now() - turn.since, conventions_of(self.pull.repository))

    @property
    def since_own_review(self) -> Reading | None:
        own = [review for review in self.pull.reviews.all() if review.reviewer_id == self.person.pk]
        return self.briefing.since(own[-1]) if own and not self.is_own else None

    @property
    def why_suggested(self) -> list[str]:
        rows = (row for row in self.pull.suggestions.all() if row.person_id == self.person.pk)
        return [said_to_them(reason) for row in rows for reason in row.reasons]

    @property
    def is_own(self) -> bool:
        return self.pull.author_id == self.person.pk

    @property
    def may_claim(self) -> bool:
        is_assigned = any(each.person_id == self.person.pk for each in self.pull.assignments.all())
        is_unclaimed = self.pile in _POOLS or (
            self.pile == Pile.REVIEW and not is_assigned and self._is_first_look
        )
        return bool(is_unclaimed and self.policy and not self.policy.why_not_claim(self.pull))

    @property
    def may_hand_over(self) -> bool:
        is_theirs = self.own_turns and self.turns
        return bool(is_theirs and self.policy and not self.policy.why_not_hand_over(self.pull))

    @property
    def needs_ci_started(self) -> bool:
        return self.pile == Pile.CI_PERMISSION or any(turn.task == Task.START_CI for turn in self.own_turns)

    @property
    def why_not_start_ci(self) -> str | None:
        return self.policy.why_not_start_ci(self.pull) if self.policy else "Sign in first."

    @property
    def _is_first_look(self) -> bool:
        return any(turn.task == Task.REVIEW for turn in self.own_turns)


@dataclass(frozen=True)
class Group:
    section: Section
    items: list[Item]

    @property
    def icon(self) -> str:
        return _ICONS[self.section.key]

    @property
    def has_cards(self) -> bool:
        return self.section.key in _AS_CARDS

    @property
    def rest(self) -> dict[Repository, int]:
        """If some are left out, how many there are in each repository."""
        return dict(self.section.counts) if self.section.count > len(self.items) else {}


class InboxPage:
    """Each kind of row is read once, for all the pull requests shown."""

    def __init__(self, person: Person, sections: list[Section], *, is_personal: bool) -> None:
        self._person, self._is_personal = person, is_personal
        self._pulls = list({pull for section in sections for pull in section.pulls})
        prefetch_related_objects(self._pulls, *self._details())
        self._warnings = warnings_for(self._pulls)
        self._waived = _waived_in([pull for each in sections if each.key in _AS_CARDS for pull in each.pulls])
        self.owed_count = len({pull_id for section in sections for pull_id in section.owed})
        self.groups = [
            Group(section, [self._item(pull, section.key) for pull in section.pulls])
            for section in sections
            if section.count
        ]

    @property
    def shows_any(self) -> bool:
        return bool(self._pulls)

    @property
    def own(self) -> list[Group]:
        return [group for group in self.groups if group.section.key not in (*ON_OFFER, *_AT_REST)]

    @property
    def on_offer(self) -> list[Group]:
        return [group for group in self.groups if group.section.key in ON_OFFER]

    @property
    def at_rest(self) -> list[Group]:
        return [group for group in self.groups if group.section.key in _AT_REST]

    @cached_property
    def colleagues(self) -> dict[int, list[Colleague]]:
        """By roster id."""
        rosters = defaultdict(list)
        members = Member.objects.active().filter(roster__in={p.repository.roster_id for p in self._pulls})
        for colleague in members.colleagues():
            rosters[colleague.roster_id].append(colleague)
        return dict(rosters)

    def _details(self) -> list[Prefetch]:  # type: ignore[type-arg]
        if not self._is_personal:
            return []
        return [
            Prefetch("finding_answers", piles.waiting_answers().select_related("answer"), "waiting_answers"),
            Prefetch(
                "notices",
                Notice.objects.filter(person=self._person).select_related("evidence__actor"),
                "own_notices",
            ),
            Prefetch("snoozes", Snooze.objects.in_force().filter(person=self._person), "own_snoozes"),
        ]

    @cached_property
    def _comparisons(self) -> dict[int | None, dict[str, Comparison]]:
        found: dict[int | None, dict[str, Comparison]] = defaultdict(dict)
        for comparison in Comparison.objects.filter(revision__in=[p.revision_id for p in self._pulls]):
            found[comparison.revision_id][comparison.since_head] = comparison
        return found

    def _item(self, pull: PullRequest, pile: Pile) -> Item:
        briefing = Briefing(pull, self._comparisons[pull.revision_id])
        policy = self._policy(pull) if self._is_personal else None
        return Item(
            pull,
            pile,
            self._person,
            briefing,
            policy,
            self._warnings[pull.pk],
            self._waived[pull.revision_id],
        )

    def _policy(self, pull: PullRequest) -> Policy:
        members = self.colleagues.get(pull.repository.roster_id, ())
        roles = (member.role for member in members if member.person_id == self._person.pk)
        return Policy(self._person, next(roles, None))


def _waived_in(pulls: list[PullRequest]) -> dict[int | None, list[Finding]]:
    """By revision id."""
    found: dict[int | None, list[Finding]] = defaultdict(list)
    serious = Finding.objects.filter(
        revision__in=[pull.revision_id for pull in pulls], severity__in=[Severity.P0, Severity.P1]
    )
    for finding in serious.filter(dismissal__isnull=False).select_related("dismissal__by"):
        found[finding.revision_id].append(finding)
    return found
