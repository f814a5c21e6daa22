"""Which pull requests want somebody to take them on, as conditions for the database."""

from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet

from reviewers.models import Role
from reviewers.picks import Standing
from reviewhub.analysis.fingerprints import digest
from reviewhub.pulls.models import (
    Analysis,
    Assignment,
    Event,
    Finding,
    Origin,
    PullRequest,
    Repository,
    Stage,
    Stance,
    Suggestion,
    Task,
    Turn,
)

BAD_REBASE = digest("pr/size", ("rebase",))


def wants_first_look() -> Q:
    return Q(stage=Stage.NEEDS_REVIEWER) & _is_on_offer(Task.REVIEW)


def wants_final_look() -> Q:
    """A committer who has handed it off is done with it, although still assigned."""
    handed_off = Stance.objects.filter(
        pull=OuterRef("pull"), person=OuterRef("person"), kind=Stance.Kind.APPROVAL
    )
    takers = Assignment.objects.exclude(kind=Assignment.Kind.CODE_OWNER).filter(
        ~Exists(handed_off),
        ~Q(person=OuterRef("author")),
        pull=OuterRef("pk"),
        person__memberships__roster=OuterRef("repository__roster"),
        person__memberships__role=Role.COMMITTER,
    )
    return Q(stage=Stage.READY_FOR_COMMITTER) & _is_on_offer(Task.FINAL_LOOK) & ~Q(Exists(takers))


def has_bad_rebase() -> Q:
    """Its diff then holds other people's work, so its suggestions are for the wrong code."""
    findings = Finding.objects.filter(revision=OuterRef("revision"), fingerprint=BAD_REBASE, dismissal=None)
    return Q(Exists(findings))


def releases() -> QuerySet[Event]:
    """Whoever took themselves off a pull request is not offered it again."""
    return Event.objects.filter(kind=Event.Kind.UNASSIGNED, actor=F("person"))


def evidence() -> QuerySet[Suggestion]:
    """Those passed over count too: what stood in their way may have gone since."""
    backed = (Standing.SUGGESTED, Standing.RESERVE, Standing.PASSED_OVER)
    return Suggestion.objects.filter(standing__in=backed, fit__gt=0)


def due_for_automatic_assignment(repository: Repository) -> QuerySet[PullRequest]:
    """Once anyone has been taken off a pull request, its reviewers are for people to choose."""
    settled = Event.objects.filter(
        Q(kind=Event.Kind.ASSIGNED, origin=Origin.AUTOMATIC) | Q(kind=Event.Kind.UNASSIGNED),
        pull=OuterRef("pk"),
    )
    return _opened_since_switch(repository).filter(
        wants_first_look(),
        ~has_bad_rebase(),
        ~Exists(settled),
        analysis__in=(Analysis.DONE, Analysis.PARTIAL),
        routed_epoch__gt=0,
        author__is_bot=False,
    )


def _opened_since_switch(repository: Repository) -> QuerySet[PullRequest]:
    since, pulls = repository.auto_assigns_since, repository.pulls
    if since is None:
        return pulls.none()
    if repository.is_on_github:
        return pulls.open().filter(created_at__gte=since)
    # Git's dates are those of commits, which may be far older than the pull request. Numbers only rise.
    last_known = pulls.filter(first_seen_at__lt=since).aggregate(last=Max("number", default=0))["last"]
    return pulls.open().filter(number__gt=last_known)


def _is_on_offer(task: Task) -> Q:
    """Red CI takes the turn away, and a hand-over gives it to one person."""
    turns = Turn.objects.filter(pull=OuterRef("pk"), task=task)
    handed_over = turns.filter(person__isnull=False, evidence__kind=Event.Kind.HANDED_OVER)
    return Q(Exists(turns), ~Exists(handed_over))
