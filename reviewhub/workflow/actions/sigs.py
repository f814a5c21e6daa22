"""The groups that design questions can be put to."""

from collections.abc import Collection

from django.db import transaction

from reviewers.models import Member, Roster, Sig
from reviewhub.pulls.models import Repository
from reviewhub.workflow.actions.rosters import Actor, begin, conclude, differences
from reviewhub.workflow.actions.steps import clean
from reviewhub.workflow.refusals import Invalid, Missing


@transaction.atomic
def save(
    repository: Repository, *, actor: Actor, name: str, members: Collection[Member], sig_id: int | None = None
) -> Sig:
    """Add a SIG, or change the one with `sig_id`."""
    roster = begin(repository, actor)
    name = " ".join(clean(name, if_empty="Name the SIG.").split())
    sig = Sig(roster=roster) if sig_id is None else _find(roster, sig_id)
    if roster.sigs.filter(name__iexact=name).exclude(pk=sig_id or 0).exists():
        raise Invalid(f"There is a SIG called {name} already. Choose another name.")
    if not members or not set(members) <= set(roster.members.active()):
        raise Invalid("Choose its members from the roster's reviewers and committers.")
    before = _in_words(sig) if sig.pk else None
    sig.name = name
    sig.save()
    sig.members.set(members)
    after = _in_words(sig)
    if before is None:
        conclude(repository, actor, f"Added the SIG {name}, with {after['Members']}")
    elif changes := differences(before, after):
        conclude(repository, actor, f"Changed the SIG {name}\n{changes}")
    return sig


@transaction.atomic
def remove(repository: Repository, *, actor: Actor, sig_id: int) -> None:
    """Its open questions pass to the committers."""
    sig = _find(begin(repository, actor), sig_id)
    conclude(repository, actor, f"Removed the SIG {sig}, which had {_in_words(sig)['Members']}")
    sig.delete()


def _find(roster: Roster, sig_id: int) -> Sig:
    if sig := roster.sigs.filter(pk=sig_id).first():
        return sig
    raise Missing("That SIG has been removed.")


def _in_words(sig: Sig) -> dict[str, str]:
    names = [str(member.person) for member in sig.members.by_name()]
    return {"Name": sig.name, "Members": ", ".join(names) or "nobody"}
