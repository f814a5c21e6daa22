"""Nominating a reviewer. Only the change of role at the end reaches the repository's log."""

from collections.abc import Mapping

from django.db import transaction

from reviewers.models import Member, Nomination, NominationStep, Person, Role
from reviewers.nominating import organisation_key
from reviewhub.pulls.models import Repository, SlackMessage
from reviewhub.workflow.actions import rosters
from reviewhub.workflow.actions.accounts import account_for
from reviewhub.workflow.actions.steps import clean
from reviewhub.workflow.candidates import Candidacy, Standing
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, Missing, forbid
from reviewhub.workflow.slack import notices

Kind = NominationStep.Kind
State = Nomination.State

LONGEST_ORGANISATION = 200


@transaction.atomic
def nominate(
    repository: Repository, *, actor: Person, handle: str, case: Mapping[str, str], organisation: str = ""
) -> Nomination:
    """State the case, as its first supporter. The numbers never stand in the way."""
    committer = _begin(repository, actor)
    candidate = account_for(handle)
    _refuse(Candidacy(repository.roster).why_not_candidate(candidate))
    case = {
        name: _text(case.get(name, ""), if_empty=f"Say something under “{head}”.")
        for name, head in Nomination.HEADS.items()
    }
    if rival := repository.roster.nominations.open().filter(candidate=candidate).first():
        if rival.case == case and rival.steps.filter(kind=Kind.NOMINATED, actor=actor).exists():
            return rival
        raise Invalid(f"{candidate} has an open nomination already. Support that one instead.")
    _require_organisation(committer, organisation)
    nomination = repository.roster.nominations.create(candidate=candidate, case=case)
    _record(nomination, Kind.NOMINATED, committer)
    notices.of_nomination(nomination, SlackMessage.Kind.NOMINATED)
    return nomination


@transaction.atomic
def support(
    repository: Repository, nomination_id: int, *, actor: Person, note: str = "", organisation: str = ""
) -> None:
    """Any committer may, but only one from another organisation completes it."""
    committer, standing = _begin(repository, actor), _standing(repository, nomination_id)
    _refuse(standing.obstacle)
    _require_organisation(committer, organisation)
    if not standing.support.includes(actor.pk):
        _record(standing.nomination, Kind.SUPPORTED, committer, note)
        if _standing(repository, nomination_id).support.is_complete:
            notices.of_nomination(standing.nomination, SlackMessage.Kind.SECONDED)


@transaction.atomic
def take_back(repository: Repository, nomination_id: int, *, actor: Person) -> None:
    committer, standing = _begin(repository, actor), _standing(repository, nomination_id)
    _require_open(standing)
    if standing.support.includes(actor.pk):
        _record(standing.nomination, Kind.TOOK_BACK, committer)


@transaction.atomic
def withdraw(repository: Repository, nomination_id: int, *, actor: Person, note: str = "") -> None:
    committer, standing = _begin(repository, actor), _standing(repository, nomination_id)
    nomination = standing.nomination
    if nomination.state == State.WITHDRAWN:
        return
    _require_open(standing)
    nomination.state = State.WITHDRAWN
    nomination.save(update_fields=["state"])
    _record(nomination, Kind.WITHDREW, committer, note)


@transaction.atomic
def confirm(repository: Repository, nomination_id: int, *, actor: Person) -> None:
    """Make the candidate a reviewer, if the support holds at this moment."""
    committer, standing = _begin(repository, actor), _standing(repository, nomination_id)
    nomination, roster = standing.nomination, repository.roster
    if nomination.state == State.CONFIRMED:
        return
    _refuse(standing.why_not_confirm)
    nomination.state, nomination.evidence = (
        State.CONFIRMED,
        Candidacy(roster).evidence_for(nomination).as_json(),
    )
    nomination.save(update_fields=["state", "evidence"])
    _record(nomination, Kind.CONFIRMED, committer)
    notices.of_nomination(nomination, SlackMessage.Kind.CONFIRMED)
    _, is_new = roster.members.update_or_create(person=nomination.candidate, defaults={"role": Role.REVIEWER})
    former = "none" if is_new else Role.EMERITUS
    rosters.conclude(repository, actor, f"Role: {former} → {Role.REVIEWER}", nomination.candidate)


def _begin(repository: Repository, actor: Person) -> Member:
    """Every change to a roster takes this lock, so roles and organisations hold still from here on."""
    roster = rosters.lock(repository)
    forbid(Policy.of(actor, repository).why_not_nominate())
    return roster.members.get(person=actor)


def _standing(repository: Repository, nomination_id: int) -> Standing:
    nomination = repository.roster.nominations.with_steps().filter(pk=nomination_id).first()
    if nomination is None:
        raise Missing("This roster has no such nomination.")
    return Candidacy(repository.roster).standing_of(nomination)


def _require_open(standing: Standing) -> None:
    if not standing.nomination.is_open:
        _refuse(standing.obstacle)


def _require_organisation(committer: Member, given: str) -> None:
    """`given` only fills a gap. A known organisation is changed on the profile, where that is logged."""
    if organisation_key(committer.organisation):
        return
    committer.organisation = " ".join(_text(given, longest=LONGEST_ORGANISATION).split())
    if not organisation_key(committer.organisation):
        raise Invalid("Fill in your organisation first: a nomination needs two different ones.")
    committer.save(update_fields=["organisation"])


def _text(text: str, *, if_empty: str | None = None, longest: int = Nomination.LONGEST_TEXT) -> str:
    text = clean(text, if_empty=if_empty)
    if len(text) > longest:
        raise Invalid(f"One text has {len(text):,} characters, and the most is {longest:,}. Shorten it.")
    return text


def _refuse(reason: str | None) -> None:
    if reason:
        raise Invalid(reason)


def _record(nomination: Nomination, kind: Kind, committer: Member, note: str = "") -> None:
    nomination.steps.create(
        kind=kind, actor_id=committer.person_id, organisation=committer.organisation, note=_text(note)
    )
