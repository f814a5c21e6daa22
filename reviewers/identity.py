"""Decides who is who. A person is an account id; a handle counts only while no id is known."""

import re

from django.db import transaction

from reviewers import references
from reviewers.bots import is_bot_handle, is_bot_signature
from reviewers.models import Address, Person

# Enterprise accounts add an underscore to what github.com allows.
HANDLE = r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}"
_NO_REPLY = re.compile(rf"(?:(?P<id>\d{{1,18}})\+)?(?P<handle>{HANDLE}(?:\[bot\])?)@users\.noreply\.[\w.-]+")


def is_handle(text: str) -> bool:
    return re.fullmatch(HANDLE, text) is not None


def for_handle(handle: str) -> Person:
    defaults = {"handle": handle, "is_bot": is_bot_handle(handle)}
    return Person.objects.with_handle(handle).get_or_create(defaults=defaults)[0]


def for_account(github_id: int, login: str, *, is_bot: bool = False) -> Person:
    """The person behind a GitHub account, following renames."""
    is_bot = is_bot or is_bot_handle(login)
    person = Person.objects.filter(github_id=github_id).first()
    if person and (person.handle, person.is_bot) == (login, is_bot):
        return person
    with transaction.atomic():
        holder = Person.objects.with_handle(login).select_for_update().first()
        if holder and holder != person:
            if holder.github_id in (None, github_id) and person is None:
                person = holder
            elif holder.github_id is None and person:
                # A roster already uses the account's new name.
                merge(holder, into=person)
            else:
                # The handle has changed hands. Its former holder keeps their roles and history.
                holder.name, holder.handle = holder.name or holder.handle, ""
                holder.save(update_fields=["name", "handle"])
        person = person or Person()
        person.github_id, person.handle, person.is_bot = github_id, login, is_bot
        person.save()
    return person


def for_commit_author(name: str, email: str) -> Person:
    """Anyone can write any address in a commit, so this never binds an account id."""
    name, email = name.strip()[:200], email.strip()[:254]
    if no_reply := _NO_REPLY.fullmatch(email):
        person = _for_no_reply(no_reply["handle"], int(no_reply["id"]) if no_reply["id"] else None)
        if person:
            if name and not person.name:
                person.name = name
                person.save(update_fields=["name"])
            return person
    if address := Address.objects.select_related("person").filter(email=email.lower()).first():
        return address.person
    name = name or email or "unknown"
    is_bot = is_bot_signature(name, email)  # keeps an agent apart from its human namesake
    person = Person.objects.filter(handle="", github_id=None, name__iexact=name, is_bot=is_bot).first()
    person = person or Person.objects.create(name=name[:200], is_bot=is_bot)
    if not email:
        return person
    return Address.objects.get_or_create(email=email.lower(), defaults={"person": person})[0].person


def _for_no_reply(handle: str, github_id: int | None) -> Person | None:
    if github_id and (known := Person.objects.filter(github_id=github_id).first()):
        return known
    holder = for_handle(handle)
    is_somebody_else = github_id and holder.github_id
    return None if is_somebody_else else holder


@transaction.atomic
def add_address(person: Person, email: str) -> bool:
    """Credit commits from `email` to `person`, past ones too. False if they already were."""
    address, is_new = Address.objects.get_or_create(email=email.lower(), defaults={"person": person})
    former = address.person
    if former == person:
        return is_new
    if not former.handle and former.github_id is None:
        merge(former, into=person)
    else:
        address.person = person
        address.save(update_fields=["person"])
    return True


@transaction.atomic
def merge(duplicate: Person, *, into: Person) -> None:
    """Nobody has proved that the two are one, so the admin rights and credentials of `duplicate` go."""
    references.move(duplicate, into=into)
    into.name = into.name or duplicate.name
    duplicate.delete()
    into.save(update_fields=["name"])
