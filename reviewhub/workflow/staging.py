"""Feeds stored facts to the turn rules, and stores what they conclude."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviewers.models import Role, Roster
from reviewhub.pulls.models import Assignment, Event, Pool, PullRequest, Repository, Review, Turn
from reviewhub.workflow.turns import markers
from reviewhub.workflow.turns.conversation import Conversation
from reviewhub.workflow.turns.facts import (
    AssignmentFact,
    Conventions,
    DiffFact,
    EventFact,
    Facts,
    ReviewFact,
    Team,
)
from reviewhub.workflow.turns.stages import decide


def restage(pull: PullRequest, team: Team | None = None) -> None:
    """Bring stage and turns up to date. The caller holds the row's lock."""
    team = team or team_of(pull.repository.roster)
    outcome = decide(facts_of(pull), team, conventions_of(pull.repository), timezone.now())
    turns = [
        (None, wait.who.value, wait.reason, wait.since)
        if isinstance(wait.who, Pool)
        else (wait.who, "", wait.reason, wait.since)
        for wait in outcome.waits
    ]
    stored = Turn.objects.filter(pull=pull)
    if outcome.stage == pull.stage and turns == list(stored.values_list("person", "pool", "reason", "since")):
        return
    stored.delete()
    Turn.objects.bulk_create(
        Turn(pull=pull, person_id=person, pool=pool, reason=reason, since=since)
        for person, pool, reason, since in turns
    )
    longest = min(outcome.waits, key=lambda wait: wait.since, default=None)
    pull.stage = outcome.stage
    pull.waiting_since = longest.since if longest else None
    pull.wait_is_estimate = bool(longest and longest.is_estimate)
    pull.concluded_at = timezone.now()
    pull.save(update_fields=["stage", "waiting_since", "wait_is_estimate", "concluded_at"])


def restage_each(repository: Repository, pulls: QuerySet[PullRequest]) -> None:
    """One transaction each, so that no click waits for the whole list."""
    team = team_of(repository.roster)
    for pull_id in list(pulls.values_list("pk", flat=True)):
        with transaction.atomic():
            restage(PullRequest.objects.locked(pull_id), team)


def conversation_of(pull: PullRequest, team: Team) -> Conversation:
    return Conversation(facts_of(pull), team, conventions_of(pull.repository))


def conventions_of(repository: Repository) -> Conventions:
    usual, own = Conventions(), repository.workflow
    return Conventions(
        draft_markers={each.lower() for each in own.get("draft_markers", usual.draft_markers)},
        hold_labels={each.lower() for each in own.get("hold_labels", usual.hold_labels)},
        rfc_label=own.get("rfc_label", usual.rfc_label).lower(),
        action_label=own.get("action_label", usual.action_label).lower(),
        patience=timedelta(days=own.get("patience_days", usual.patience.days)),
    )


def team_of(roster: Roster) -> Team:
    members = roster.members.active().filter(person__is_bot=False)
    return Team(
        roles={
            person: Role(role)
            for person, handle, role in members.values_list("person", "person__handle", "role")
            if handle.lower() not in settings.MACHINE_USERS
        },
        away=frozenset(roster.away_until(timezone.localdate())),
    )


def open_dependencies(pull: PullRequest) -> list[int]:
    declared = markers.declared_dependencies(pull.body) - {pull.number}
    unmerged = PullRequest.objects.open().filter(repository=pull.repository_id, number__in=declared)
    return list(unmerged.order_by("number").values_list("number", flat=True))


def facts_of(pull: PullRequest) -> Facts:
    author = pull.author
    return Facts(
        author=pull.author_id,
        head=pull.head,
        created_at=pull.created_at,
        title=pull.title,
        state=PullRequest.State(pull.state),
        is_draft=pull.is_draft,
        author_is_bot=bool(author and (author.is_bot or author.handle.lower() in settings.MACHINE_USERS)),
        created_at_is_estimate=not pull.repository.is_on_github and pull.created_at < pull.first_seen_at,
        reviews_are_known=pull.has_all_reviews or not pull.repository.reads_reviews,
        has_conflict=bool(pull.has_conflict),
        labels=[label.name for label in pull.labels.all()],
        open_dependencies=open_dependencies(pull),
        reviews=[_review_fact(review) for review in pull.reviews.all()],
        events=[_event_fact(event) for event in pull.events.all()],
        assignments=[
            AssignmentFact(a.person_id, Assignment.Kind(a.kind), a.at) for a in pull.assignments.all()
        ],
        diffs={
            head: DiffFact(base, exact, changed_lines)
            for head, base, exact, changed_lines in pull.revisions.exclude(exact_fingerprint="")
            .order_by("pk")
            .values_list("head", "base", "exact_fingerprint", "changed_lines_fingerprint")
        },
    )


def _review_fact(review: Review) -> ReviewFact:
    return ReviewFact(
        person=review.reviewer_id,
        verdict=Review.Verdict(review.verdict),
        at=review.at,
        head=review.head,
        has_content=bool(review.body.strip()) or review.opens_thread,
        is_hand_off=review.is_hand_off,
    )


def _event_fact(event: Event) -> EventFact:
    return EventFact(
        kind=Event.Kind(event.kind),
        at=event.at,
        actor=event.actor_id,
        subject=event.subject,
        text=event.text,
        head=event.head,
        time_is_estimate=event.time_is_estimate,
    )
