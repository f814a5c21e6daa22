"""A roster with committers from two organisations, and a history made directly."""

from django.utils import timezone

from reviewers.models import Nomination, Role
from reviewhub.pulls.models import SyncState
from reviewhub.workflow.actions import nominations
from tests.support.stored import StoredRepository, person

ORGANISATIONS = {"ann": "North Labs", "abe": "northlabs", "sue": "South", "una": ""}
CASE = {name: f"Words on {name}." for name in Nomination.HEADS}
REMARK = "This leaks the lock."


def repository_with_committers(*arguments, **details):
    repository = StoredRepository(*arguments, **details).repository
    SyncState.objects.filter(repository=repository).update(has_older_pulls=False)
    for handle, organisation in ORGANISATIONS.items():
        repository.roster.members.create(
            person=person(handle), role=Role.COMMITTER, organisation=organisation
        )
    return repository


def change_member(handle, **facts):
    person(handle).memberships.update(**facts)


def pull(repository, number, *, by="author", state="merged", reviews=(), **columns):
    """`reviews` holds a handle and a text for each."""
    now = timezone.now()
    stored = repository.pulls.create(
        number=number,
        author=person(by) if by else None,
        state=state,
        created_at=now,
        updated_at=now,
        **{"title": f"Change {number}"} | columns,
    )
    for handle, body in reviews:
        stored.reviews.create(reviewer=person(handle), verdict="approve", body=body, at=now)
    return stored


def nominate(repository, handle="cam", *, by="ann", case=CASE, **more):
    return nominations.nominate(repository, actor=person(by), handle=handle, case=case, **more)
