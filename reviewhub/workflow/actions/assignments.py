from django.db import transaction

from reviewers.models import Person, Role
from reviewhub.pulls import work
from reviewhub.pulls.models import Assignment, Event, Origin, PullRequest, Stage, Stance, Task
from reviewhub.workflow.actions import rosters
from reviewhub.workflow.actions.steps import Doer, begin, clean_name, record
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, Outdated
from reviewhub.workflow.staging import restage

_LOOKS = (Task.REVIEW, Task.REVIEW_AGAIN, Task.FINAL_LOOK, Task.RESPOND)
_FINAL_STAGES = (Stage.READY_FOR_COMMITTER, Stage.APPROVED)


@transaction.atomic
def assign(
    pull_id: int, *, actor: Person, handle: str, seen_head: str | None = None, enrol: bool = False
) -> Person:
    """Ask someone to review, or to review again. With `enrol`, an admin may pick from off the roster."""
    pull = begin(pull_id, actor, Policy.why_not_assign, seen_head)
    person = _reviewer_called(handle, pull, actor, enrol=enrol)
    current = pull.assignments.filter(person=person, origin=Origin.HERE).first()
    if current and (person == actor or not pull.reviews.filter(reviewer=person, at__gt=current.at).exists()):
        return person
    ask_to_review(pull, actor, person)
    conclude(pull, person)
    return person


@transaction.atomic
def claim(pull_id: int, *, actor: Person, seen_head: str | None = None) -> None:
    """Take it on, unless somebody else has. To join them instead, assign yourself."""
    pull = begin(pull_id, actor, Policy.why_not_claim, seen_head)
    if pull.assignments.filter(person=actor, kind=Assignment.Kind.CLAIM).exists() and not _is_on_offer(pull):
        return
    if rival := claimant_of(pull):
        raise Outdated(f"{rival} has claimed {pull}. To review it as well, assign yourself.")
    ask_to_review(pull, actor, actor)
    conclude(pull, actor)


@transaction.atomic
def release(pull_id: int, *, actor: Person, seen_head: str | None = None) -> None:
    _withdraw(begin(pull_id, actor, Policy.why_not_claim, seen_head), actor, actor)


@transaction.atomic
def unassign(pull_id: int, *, actor: Person, handle: str, seen_head: str | None = None) -> None:
    pull = begin(pull_id, actor, Policy.why_not_assign, seen_head)
    if held := pull.assignments.filter(person__in=Person.objects.called(clean_name(handle))).first():
        _withdraw(pull, actor, held.person)


def claimant_of(pull: PullRequest) -> Person | None:
    """Whoever has claimed the look that it needs now. Approving spends a claim, and so does silence."""
    if not any(each.kind == Assignment.Kind.CLAIM for each in pull.assignments.all()) or _is_on_offer(pull):
        return None
    roles = [Role.COMMITTER] if pull.stage in _FINAL_STAGES else [Role.COMMITTER, Role.REVIEWER]
    members = pull.repository.roster.members.filter(role__in=roles).exclude(person=pull.author_id)
    spent = pull.stances.filter(kind=Stance.Kind.APPROVAL)
    claims = pull.assignments.filter(kind=Assignment.Kind.CLAIM, person__in=members.values("person"))
    held = claims.exclude(person__in=spent.values("person")).last()
    return held.person if held else None


def ask_to_review(pull: PullRequest, actor: Doer, person: Person, *, why: str = "") -> None:
    kind = Assignment.Kind.CLAIM if person == actor else Assignment.Kind.REQUEST
    event = record(pull, Event.Kind.ASSIGNED, actor, person=person, text=why)
    pull.assignments.update_or_create(
        person=person, origin=Origin.HERE, defaults={"kind": kind, "at": event.at}
    )


def pass_assignment(pull: PullRequest, actor: Person, colleague: Person) -> None:
    """Whoever hands on a first look is done with it. Later turns follow from verdicts, not assignments."""
    own = pull.assignments.filter(person=actor)
    if pull.stage != Stage.IN_REVIEW or not own.exists():
        return
    ask_to_review(pull, actor, colleague)
    if (own if pull.repository.writes else own.filter(origin=Origin.HERE)).delete()[0]:
        record(pull, Event.Kind.UNASSIGNED, actor, person=actor)


def conclude(pull: PullRequest, person: Person) -> None:
    restage(pull)
    work.request_routing_for_load(person, pull.repository)


def _is_on_offer(pull: PullRequest) -> bool:
    return pull.stage == Stage.NEEDS_REVIEWER or pull.turns.exclude(pool="").filter(task__in=_LOOKS).exists()


def _withdraw(pull: PullRequest, actor: Person, person: Person) -> None:
    held = pull.assignments.filter(person=person)
    if not pull.repository.writes and held.exists():
        held = held.filter(origin=Origin.HERE)
        if not held.exists():
            raise Invalid(
                f"{person} was asked on GitHub, and writing there is off. Withdraw the request there."
            )
    if held.delete()[0]:
        record(pull, Event.Kind.UNASSIGNED, actor, person=person)
        conclude(pull, person)


def _reviewer_called(handle: str, pull: PullRequest, actor: Person, *, enrol: bool) -> Person:
    handle = clean_name(handle, if_empty="Choose a reviewer.")
    roster = pull.repository.roster
    people = Person.objects.called(handle)
    member = roster.members.active().called(handle)
    suggestion = pull.suggestions.filter(person__in=people).select_related("person").first()
    if people.filter(pulls=pull).exists() and (not member or member.person_id == pull.author_id):
        raise Invalid(f"{handle} wrote {pull}, and cannot review it. Choose someone else.")
    if member:
        return member.person
    # With no list to choose from, an admin's choice is how the roster grows.
    if suggestion and (enrol or (actor.is_admin and roster.is_provisional)):
        rosters.set_member(pull.repository, actor=actor, person=suggestion.person, role=Role.REVIEWER)
        return suggestion.person
    raise Invalid(f"{handle[:100]} is not on the roster. An admin can add them on the roster page.")
