"""Find me a PR: the unclaimed pull requests that suit one person best."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from reviewers.models import Member, Person, Role
from reviewers.picks import IS_AUTHOR, said_to_them
from reviewhub.analysis.wording import in_words
from reviewhub.pulls import piles, queue, unclaimed
from reviewhub.pulls.coverage import review_load
from reviewhub.pulls.models import PullArea, PullRequest, Repository, Stage, Stance, Suggestion, Urgency
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import forbid

MOST_MATCHES = 5

# These multiply the fit, so that they reorder near equals and never lift a poor fit over a good one.
LONG_WAIT = timedelta(days=14)
LONG_WAIT_FACTOR = 1.5
EXPEDITED_FACTOR = 1.5
CONFLICT_FACTOR = 0.75


class Basis(StrEnum):
    EVIDENCE = "evidence"
    AREA = "area"
    WAIT = "wait"


@dataclass(frozen=True)
class Match:
    pull: PullRequest
    basis: Basis
    reasons: list[str]

    @property
    def is_final_look(self) -> bool:
        return self.pull.stage == Stage.READY_FOR_COMMITTER

    @property
    def urgency(self) -> Urgency:
        return Urgency(self.pull.urgency)


class _Lead(NamedTuple):
    pull_id: int
    basis: Basis
    reasons: list[str]


def why_not_find(person: Person) -> str | None:
    member = _memberships(person).first()
    return Policy(person, Role(member.role) if member else None).why_not_find_work()


def find(person: Person) -> list[Match]:
    """Best first. Capacity, absence and "do not suggest me" hold nothing back, since they asked."""
    forbid(why_not_find(person))
    offered = _offered_to(person)
    leads: dict[int, _Lead] = {}
    for lead in chain(_by_evidence(person, offered), _by_area(person, offered), _by_wait(offered)):
        leads.setdefault(lead.pull_id, lead)
        if len(leads) == MOST_MATCHES:
            break
    pulls = queue.with_turns(PullRequest.objects.select_related("repository")).in_bulk(leads)
    return [Match(pulls[lead.pull_id], lead.basis, lead.reasons) for lead in leads.values()]


def capacity_notes(person: Person) -> Iterator[str]:
    for member in _memberships(person).exclude(capacity=None).select_related("roster"):
        load = review_load(member.roster)[person.pk]
        if member.capacity is not None and load >= member.capacity:
            where = in_words([str(each) for each in member.roster.repositories.all()])
            yield f"You are at capacity in {where}, with {load} of {member.capacity} reviews."


def _memberships(person: Person) -> QuerySet[Member]:
    rosters = Repository.objects.visible_to(person).values("roster")
    return Member.objects.active().filter(person=person, roster__in=rosters)


def _offered_to(person: Person) -> QuerySet[PullRequest]:
    members = _memberships(person)
    is_committer = Q(repository__roster__in=members.filter(role=Role.COMMITTER).values("roster"))
    return PullRequest.objects.open().filter(
        unclaimed.wants_first_look() | (is_committer & unclaimed.wants_final_look()),
        ~Q(author=person),
        ~piles.has(Suggestion.objects.filter(person=person, obstacle__startswith=IS_AUTHOR)),
        ~piles.has(Stance.objects.filter(person=person, kind=Stance.Kind.APPROVAL)),
        ~piles.has(unclaimed.releases().filter(person=person)),
        ~piles.is_snoozed(person),
        ~unclaimed.has_bad_rebase(),
        repository__roster__in=members.values("roster"),
    )


def _by_evidence(person: Person, offered: QuerySet[PullRequest]) -> Iterator[_Lead]:
    rows, now = unclaimed.evidence().filter(person=person), timezone.now()

    def worth(fit: float, since: datetime | None, expedited_until: datetime | None, conflicts: bool) -> float:
        waited = min(1, (now - (since or now)) / LONG_WAIT)
        flag = EXPEDITED_FACTOR if expedited_until and expedited_until > now else 1
        return fit * (1 + (LONG_WAIT_FACTOR - 1) * waited) * flag * (CONFLICT_FACTOR if conflicts else 1)

    facts = rows.filter(pull__in=offered).order_by("pull__waiting_since", "pull")
    columns = ("pull", "fit", "pull__waiting_since", "pull__expedite__until", "pull__has_conflict")
    ranked = sorted(facts.values_list(*columns), key=lambda row: -worth(*row[1:]))
    best = [row[0] for row in ranked[:MOST_MATCHES]]
    stored = rows.filter(pull__in=best).values_list("pull", "reasons")
    reasons = {pull_id: list(map(said_to_them, each)) for pull_id, each in stored}
    return (_Lead(pull_id, Basis.EVIDENCE, reasons[pull_id]) for pull_id in best if pull_id in reasons)


def _by_area(person: Person, offered: QuerySet[PullRequest]) -> Iterator[_Lead]:
    members = _memberships(person)
    mine = PullArea.objects.filter(
        Q(area__in=members.values("areas")) | Q(area__in=members.values("owned_areas"))
    )
    best = _most_pressing(offered.filter(piles.has(mine)))
    areas = list(mine.filter(pull__in=best).values_list("pull", "area__name"))
    for pull_id in best:
        reasons = [f"In your area {name}" for pull, name in areas if pull == pull_id]
        yield _Lead(pull_id, Basis.AREA, reasons)


def _by_wait(offered: QuerySet[PullRequest]) -> Iterator[_Lead]:
    for pull_id in _most_pressing(offered):
        yield _Lead(pull_id, Basis.WAIT, ["Nothing ties it to you, but it is next in the queue"])


def _most_pressing(pulls: QuerySet[PullRequest]) -> list[int]:
    in_order = pulls.order_by(*queue.most_pressing_first(F("waiting_since")), "repository_id")
    return list(in_order.values_list("pk", flat=True)[:MOST_MATCHES])
