"""Reads stored rows as the plain values that the turn rules take."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from django.conf import settings
from django.utils import timezone

from reviewers.models import Person, Role, Roster
from reviewhub.pulls.models import (
    Analysis,
    Assignment,
    Event,
    Origin,
    PullRequest,
    Repository,
    Review,
    RunState,
)
from reviewhub.workflow.diff_names import DiffNames
from reviewhub.workflow.turns import markers
from reviewhub.workflow.turns.conventions import Conventions
from reviewhub.workflow.turns.facts import (
    AssignmentFact,
    DismissalFact,
    EscalationFact,
    EventFact,
    Facts,
    OwnerRule,
    ReviewFact,
    Team,
)


def conventions_of(repository: Repository) -> Conventions:
    return Conventions.from_table(repository.workflow)


def team_of(roster: Roster) -> Team:
    members = roster.members.active().filter(person__is_bot=False, person__is_machine_user=False)
    columns = ("person", "person__handle", "role", "accepts_suggestions", "areas", "owned_areas")
    roles, unwilling = {}, set()
    areas: dict[int, set[int]] = defaultdict(set)
    for person, handle, role, is_willing, *known in members.values_list(*columns):
        if handle.lower() not in settings.MACHINE_USERS:
            roles[person] = Role(role)
            areas[person].update(area for area in known if area)
            if not is_willing:
                unwilling.add(person)
    return Team(roles, frozenset(roster.away_until(timezone.localdate())), unwilling, dict(areas))


def is_machine(person: Person) -> bool:
    return person.is_bot or person.is_machine_user or person.handle.lower() in settings.MACHINE_USERS


def machine_handles() -> set[str]:
    """In lower case: the bots that GitHub takes for people."""
    marked = Person.objects.filter(is_machine_user=True).values_list("handle", flat=True)
    return {*settings.MACHINE_USERS, *map(str.lower, marked)}


def open_dependencies(pull: PullRequest) -> list[int]:
    declared = markers.declared_dependencies(pull.body) - {pull.number}
    unmerged = PullRequest.objects.open().filter(repository=pull.repository_id, number__in=declared)
    return list(unmerged.order_by("number").values_list("number", flat=True))


def facts_of(pull: PullRequest) -> Facts:
    repository = pull.repository
    reviews = list(pull.reviews.select_related("reviewer"))
    events = list(pull.events.all())
    assignments = list(pull.assignments.select_related("person"))
    people = [pull.author, *(review.reviewer for review in reviews), *(each.person for each in assignments)]
    bots = {person.pk for person in people if person and is_machine(person)}
    revisions = pull.revisions.order_by("pk").only(
        "pull", "head", "base_branch", "base", "exact_fingerprint", "changed_lines_fingerprint", "error"
    )
    names = DiffNames(pull, list(revisions), events)
    checks = {row.head: row.runs for row in pull.checks.all()} if repository.reads_reviews else {}
    on_base = repository.default_branch_checks if pull.base_branch == repository.default_branch else {}
    expects_ci = repository.ci_trigger or repository.workflow.get("required_checks")
    return Facts(
        author=pull.author_id,
        head=pull.head,
        created_at=pull.created_at,
        title=pull.title,
        state=PullRequest.State(pull.state),
        closed_at=pull.closed_at,
        last_active_at=pull.updated_at,
        is_draft=pull.is_draft,
        bots=bots,
        sponsor=_sponsor(assignments, bots) if pull.author_id in bots else None,
        created_at_is_estimate=not repository.is_on_github and pull.created_at < pull.first_seen_at,
        reviews_are_known=pull.has_all_reviews or not repository.reads_reviews,
        labels=list(pull.labels.values_list("name", flat=True)),
        areas=set(pull.areas.values_list("area", flat=True)),
        code_owners=[OwnerRule(**rule) for rule in pull.code_owners],
        open_dependencies=open_dependencies(pull),
        reviews=list(_review_facts(reviews, events, names)),
        events=[_event_fact(event, names) for event in events],
        assignments=[AssignmentFact(a.person_id, Assignment.Kind(a.kind), a.at) for a in assignments],
        escalations=list(_escalation_facts(pull, events)),
        diffs=names.diffs,
        is_reading_head=pull.analysis == Analysis.PENDING
        and not any(revision.error for revision in revisions if revision.pk == pull.revision_id),
        has_conflict=pull.has_conflict,
        conflict_seen_at=pull.conflict_seen_at,
        past_conflicts=[tuple(map(datetime.fromisoformat, each)) for each in pull.past_conflicts],
        merges_itself=pull.merges_itself,
        github_gate=pull.github_gate,
        has_ci=repository.reads_reviews and bool(expects_ci or on_base or any(checks.values())),
        checks=checks,
        failing_on_base={name for name, state in on_base.items() if state == RunState.FAILED},
    )


def _sponsor(assignments: Sequence[Assignment], bots: set[int]) -> int | None:
    """GitHub's coding agents make whoever started them the assignee."""
    assignees = (a.person_id for a in assignments if (a.kind, a.origin) == (a.Kind.CLAIM, Origin.SOURCE))
    return next((person for person in assignees if person not in bots), None)


def _review_facts(
    reviews: Sequence[Review], events: Sequence[Event], names: DiffNames
) -> Iterator[ReviewFact]:
    givings = {event.review_id: event.pk for event in events if event.kind != Event.Kind.REVIEW_DISMISSED}
    for review in reviews:
        yield ReviewFact(
            person=review.reviewer_id,
            verdict=Review.Verdict(review.verdict),
            at=review.at,
            head=names.at(review.head, review.at),
            has_content=bool(review.body.strip()) or review.opens_thread,
            is_hand_off=review.is_hand_off,
            counts_on_github=review.counts_on_github,
            dismissal=_dismissal_fact(review),
            review_id=review.pk,
            event_id=givings.get(review.pk),
        )


def _dismissal_fact(review: Review) -> DismissalFact | None:
    if review.dismissed_at is None:
        return None
    return DismissalFact(
        review.dismissed_at, review.former_verdict, review.dismissed_by_id, review.is_dismissed_by_push
    )


def _event_fact(event: Event, names: DiffNames) -> EventFact:
    return EventFact(
        kind=Event.Kind(event.kind),
        at=event.at,
        actor=event.actor_id,
        person=event.person_id,
        subject=event.subject,
        text=event.text,
        head=names.at(event.head, event.at),
        is_from_here=event.origin == Origin.HERE,
        time_is_estimate=event.time_is_estimate,
        event_id=event.pk,
    )


def _escalation_facts(pull: PullRequest, events: Sequence[Event]) -> Iterator[EscalationFact]:
    if any(event.kind == Event.Kind.ESCALATED for event in events):
        for each in pull.escalations.select_related("question", "outcome", "sig"):
            ended_at = each.outcome.at if each.outcome else None
            yield EscalationFact(each.deciders, each.question.at, ended_at, each.question_id)
