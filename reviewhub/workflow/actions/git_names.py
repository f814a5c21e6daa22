from django.db import transaction

from reviewers import identity
from reviewers.models import Person
from reviewhub.pulls import git_names
from reviewhub.pulls.models import Repository
from reviewhub.workflow.actions import accounts
from reviewhub.workflow.actions.rosters import Actor, begin, conclude
from reviewhub.workflow.actions.steps import clean_name
from reviewhub.workflow.refusals import Outdated


@transaction.atomic
def link(repository: Repository, *, actor: Actor, person_id: int, handle: str) -> Person:
    """Give a handle all the work, and the addresses, of a name from git."""
    name = git_names.unlinked(begin(repository, actor)).filter(pk=person_id).first()
    if name is None:
        raise Outdated("That name has been linked already.")
    account = accounts.account_for(clean_name(handle, if_empty="Give their GitHub handle."))
    addresses = ", ".join(address.email for address in name.addresses.all())
    what = f"Linked the name {name} ({addresses or 'no address'})"
    identity.merge(name, into=account)
    conclude(repository, actor, what, account)
    return account
