"""Which part of a person's inbox a pull request belongs in, as conditions for the database."""

from django.db import models
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.db.models.lookups import Exact

from reviewers.models import Member, Person, Role
from reviewers.picks import Standing
from reviewhub.analysis.report import FindingSource
from reviewhub.pulls.models import (
    Assignment,
    Ci,
    Finding,
    FindingAnswer,
    Notice,
    Pool,
    Review,
    Snooze,
    Stage,
    Stance,
    Suggestion,
    Task,
    Turn,
)


class Pile(models.TextChoices):
    """In the order of the page."""

    MERGE = "merge", "Merge now"
    FINAL_LOOK = "final_look", "Needs my final look"
    FOR_COMMITTERS = "for_committers", "Needs any committer"
    QUESTIONS = "questions", "Design questions"
    REVIEW = "review", "Mine to review"
    ANSWERS = "answers", "Answers to rule on"
    TO_DO = "to_do", "To do as the author"
    HELD_UP = "held_up", "Held up"
    NOTICES = "notices", "Notices"
    SUGGESTED = "suggested", "Suggested for me"
    CI_PERMISSION = "ci_permission", "Needs CI permission"
    FOR_REVIEWERS = "for_reviewers", "Offered to reviewers"
    WAITING = "waiting", "Waiting on others"
    SNOOZED = "snoozed", "Snoozed"


_UNBLOCKING = (Task.UNBLOCK, Task.START_CI)


def in_pile(person: Person, pile: Pile) -> Q:
    return side_piles(person).get(pile) or Q(Exact(main_pile(person), pile))


def main_pile(person: Person) -> Case:
    """The first that fits, or an empty text. So no pull request is in two."""
    turns = Turn.objects.filter(person=person)
    is_committer, has_role = _has_role(person, Role.COMMITTER), _has_role(person)
    suggestions = Suggestion.objects.filter(person=person, standing=Standing.SUGGESTED)
    return _first_of(
        {
            Pile.SNOOZED: is_snoozed(person),
            Pile.MERGE: has(turns.filter(task=Task.MERGE)),
            Pile.QUESTIONS: has(turns.filter(task=Task.DECIDE)),
            **_authors_piles(person),
            Pile.REVIEW: has(turns.exclude(task__in=[Task.FINAL_LOOK, *_UNBLOCKING])),
            Pile.HELD_UP: has(turns.filter(task__in=_UNBLOCKING))
            | (is_committer & _is_held_up() & (_is_involved(person) | ~_is_with_a_committer())),
            Pile.FINAL_LOOK: has(turns),
            Pile.FOR_COMMITTERS: is_committer & has(Turn.objects.filter(pool=Pool.COMMITTERS)),
            Pile.SUGGESTED: has_role & Q(stage=Stage.NEEDS_REVIEWER) & is_with_project() & has(suggestions),
            Pile.FOR_REVIEWERS: has_role & has(Turn.objects.filter(pool=Pool.REVIEWERS)),
        }
    )


def side_piles(person: Person) -> dict[Pile, Q]:
    """What is no matter of turns, and so may repeat a pull request from another pile."""
    is_awake = ~is_snoozed(person)
    may_act = is_awake & _has_role(person) & ~Q(author=person)
    return {
        Pile.ANSWERS: has(waiting_answers()) & may_act & _is_involved(person),
        Pile.NOTICES: has(Notice.objects.filter(person=person)) & is_awake,
        Pile.CI_PERMISSION: Q(ci=Ci.NEEDS_PERMISSION) & may_act & ~Q(stage=Stage.DRAFT),
    }


def public_pile(author: Person) -> Case:
    """What anyone may know: it takes no account of snoozes."""
    return _first_of(_authors_piles(author))


def has(rows: QuerySet[models.Model]) -> Q:
    return Q(pk__in=rows.values("pull"))


def is_snoozed(person: Person) -> Q:
    return has(Snooze.objects.in_force().filter(person=person))


def is_turn_of(person: Person) -> Q:
    """As they see it themselves, without what they have snoozed."""
    return has(Turn.objects.filter(person=person)) & ~is_snoozed(person)


def is_with_project() -> Q:
    """Red CI or a hand-over can leave it with the author alone, whatever its stage."""
    return Q(owed_since__isnull=False)


def waiting_answers() -> QuerySet[FindingAnswer]:
    """Those to a finding that still counts at the present head."""
    answered = Finding.objects.filter(
        revision=OuterRef("pull__revision"), fingerprint=OuterRef("fingerprint"), fixed_by=None
    ).exclude(source=FindingSource.MODEL, vouched_by=None)
    return FindingAnswer.objects.filter(Exists(answered), state=FindingAnswer.State.WAITING)


def _first_of(conditions: dict[Pile, Q]) -> Case:
    cases = (When(condition, then=Value(pile.value)) for pile, condition in conditions.items())
    return Case(*cases, default=Value(""))


def _authors_piles(author: Person) -> dict[Pile, Q]:
    has_chore = Q(ci=Ci.FAILED) | Q(has_conflict=True)
    return {
        Pile.TO_DO: Q(author=author) & (has(Turn.objects.filter(person=author)) | has_chore),
        Pile.WAITING: Q(author=author),
    }


def _has_role(person: Person, role: Role | None = None) -> Q:
    members = Member.objects.active().filter(person=person)
    return Q(repository__in=(members.filter(role=role) if role else members).values("roster__repositories"))


def _is_involved(person: Person) -> Q:
    return (
        has(Turn.objects.filter(person=person))
        | has(Assignment.objects.filter(person=person).exclude(kind=Assignment.Kind.CODE_OWNER))
        | has(Review.objects.filter(reviewer=person))
    )


def _is_held_up() -> Q:
    is_vouched_for = has(Stance.objects.filter(kind__in=[Stance.Kind.APPROVAL, Stance.Kind.FINAL_APPROVAL]))
    is_blocked = (
        Q(ci=Ci.FAILED)
        | Q(has_conflict=True)
        | has(Stance.objects.filter(kind=Stance.Kind.OBJECTION))
        | (Q(stage=Stage.APPROVED) & ~has(Turn.objects.filter(task=Task.MERGE)))
    )
    return is_blocked & is_vouched_for & ~Q(stage=Stage.DRAFT)


def _is_with_a_committer() -> Q:
    """One has approved it, objected to it or taken it on, so the others need not watch it."""
    committers = Member.objects.filter(
        role=Role.COMMITTER, roster__repositories=OuterRef(OuterRef("repository"))
    )
    of_a_committer = Q(person__in=committers.values("person"))
    objections = Stance.objects.filter(kind=Stance.Kind.OBJECTION)
    return (
        has(Stance.objects.filter(kind=Stance.Kind.FINAL_APPROVAL))
        | has(Turn.objects.filter(task=Task.FINAL_LOOK, pool=""))
        | _has_own(objections.filter(of_a_committer))
        | _has_own(Assignment.objects.filter(of_a_committer).exclude(kind=Assignment.Kind.CODE_OWNER))
    )


def _has_own(rows: QuerySet[models.Model]) -> Q:
    """Like `has`, for rows that are many when few pull requests get this far."""
    return Q(Exists(rows.filter(pull=OuterRef("pk"))))
