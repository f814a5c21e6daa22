"""Where people put their attention: handing the turn on, snoozing, and marking files as viewed."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from reviewers.models import Person
from reviewhub.pulls.models import ChangedFile, Event, Pool, PullRequest
from reviewhub.workflow.actions.assignments import pass_assignment
from reviewhub.workflow.actions.steps import begin, check_end, clean, clean_name, is_repeat, record, written
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, Missing
from reviewhub.workflow.staging import restage
from reviewhub.workflow.turns.hand_overs import BACK

LONGEST_SNOOZE = timedelta(days=365)


@transaction.atomic
def hand_over(
    pull_id: int, *, actor: Person, to: str, reason: str = "", seen_head: str | None = None
) -> None:
    """`to` is a handle or a pool. Empty, it means the other side: the author, or from them the project."""
    pull = begin(pull_id, actor, Policy.why_not_hand_over, seen_head)
    to = clean_name(to)
    said = _recipient(pull, actor, to) | {
        "text": written(pull, reason, if_empty=to and "Say why it is theirs.")
    }
    if not is_repeat(pull, Event.Kind.HANDED_OVER, actor, **said):
        if isinstance(colleague := said.get("person"), Person) and colleague not in (actor, pull.author):
            pass_assignment(pull, actor, colleague)
        record(pull, Event.Kind.HANDED_OVER, actor, **said)
        restage(pull)


@transaction.atomic
def snooze(pull_id: int, *, actor: Person, until: datetime) -> None:
    pull = begin(pull_id, actor, Policy.why_not_snooze, None)
    check_end(until, LONGEST_SNOOZE)
    pull.snoozes.update_or_create(
        person=actor, defaults={"head": pull.head, "at": timezone.now(), "until": until}
    )


@transaction.atomic
def end_snooze(pull_id: int, *, actor: Person) -> None:
    begin(pull_id, actor, Policy.why_not_snooze, None).snoozes.filter(person=actor).delete()


@transaction.atomic
def mark_viewed(pull_id: int, *, actor: Person, path: str, seen_head: str, is_viewed: bool = True) -> None:
    """Of the head that they read, which need not be the latest."""
    pull = begin(pull_id, actor, Policy.why_not_mark_viewed, None)
    files = ChangedFile.objects.filter(revision__pull=pull, revision__head=clean(seen_head).lower())
    clean(path, if_empty="Name a file.")
    file = files.filter(path=path).only("fingerprint").last()
    if file is None:
        raise Missing(f"That revision of {pull} does not change {path[:200]}.")
    if is_viewed:
        pull.viewed_files.get_or_create(person=actor, fingerprint=file.fingerprint)
    else:
        pull.viewed_files.filter(person=actor, fingerprint=file.fingerprint).delete()


def _recipient(pull: PullRequest, actor: Person, to: str) -> dict[str, Any]:
    if to.startswith("pool:") and (pool := to.removeprefix("pool:")) in Pool.values:
        return {"subject": pool}
    if not to and actor == pull.author:
        return {"subject": BACK}
    if not to and pull.author is None:
        raise Invalid("The author's account is gone. Choose someone else.")
    people = Person.objects.called(to)
    if not to or people.filter(pulls=pull).exists():
        return {"person": pull.author}
    if member := pull.repository.roster.members.active().called(to):
        return {"person": member.person}
    raise Invalid(f"{to[:100]} is neither the author nor on the roster. Choose someone else.")
