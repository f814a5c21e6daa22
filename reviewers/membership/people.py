"""Merges three things: what a list says now, what it said before, and what people have set since."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Q

from reviewers import identity, stated_areas
from reviewers.membership.results import Change, ImportResult, as_noun
from reviewers.membership.sources import Source
from reviewers.models import Address, Listing, Member, Role, Roster
from reviewers.roster_page import Entry

_BY_HAND = "An admin can change that on the Roster page."


class People:
    def __init__(self, roster: Roster, source: Source, result: ImportResult) -> None:
        self._roster, self._source, self._result = roster, source, result
        members = {member.pk: member for member in roster.members.select_related("person")}
        self._listings: dict[Member, list[Listing]] = defaultdict(list)
        self._taken: set[Member] = set()
        # A list that has missed a rename still means the same account, not whoever has the handle now.
        self._by_handle: dict[str, Member] = {}
        for listing in Listing.objects.filter(member__roster=roster).order_by("pk"):
            member = self._by_handle[listing.handle] = members[listing.member_id]
            self._listings[member].append(listing)
        self._by_handle |= {each.person.handle.lower(): each for each in members.values()}

    def among(self, handles: Iterable[str]) -> list[Member]:
        return [member for handle in handles if (member := self._by_handle.get(handle.lower()))]

    def take(self, entry: Entry) -> Member | None:
        known = self._by_handle.get(entry.handle.lower())
        member = known or self._enrol(entry)
        if member is None or not self._is_first_mention(member, entry):
            return None
        before = _in_words(member) if known else {}
        listing = self._listing_for(member, entry)
        self._settle_role(member, entry, listing)
        self._fill_in(member, entry, listing)
        addresses = self._add_addresses(member, entry, listing)
        self._record(entry, listing)
        self._relist_areas(member)
        details = _differences(before, _in_words(member)) + [f"Commit address: {each}" for each in addresses]
        if not details:
            self._result.unchanged.append(entry.handle)
            return member
        member.save(update_fields=["role", "organisation", "capacity"])
        (self._result.updated if known else self._result.added).append(Change(entry.handle, details))
        return member

    def let_go_all_but(self, listed: Collection[Member]) -> None:
        for member, listings in self._listings.items():
            own = next((each for each in listings if each.file == self._source.file and each.role), None)
            if own is None or member in listed:
                continue
            before, was_listed_as, own.role = _in_words(member), own.role, ""
            own.save(update_fields=["role"])
            is_kept = self._is_in_other_file(member)
            if member.role == was_listed_as == Role.REVIEWER and not is_kept:
                member.role = Role.EMERITUS
                member.save(update_fields=["role"])
            elif member.role == Role.COMMITTER and not is_kept:
                self._note(f"@{member.person} is no longer listed, and stays a committer. {_BY_HAND}")
            self._relist_areas(member)
            if details := _differences(before, _in_words(member)):
                self._result.updated.append(Change(str(member.person), ["No longer listed", *details]))

    def _enrol(self, entry: Entry) -> Member | None:
        person = identity.for_handle(entry.handle)
        if person.is_bot:
            self._note(f"@{entry.handle} is a bot, and was not added.")
            return None
        member = self._by_handle[entry.handle.lower()] = self._roster.members.create(
            person=person, role=entry.role
        )
        return member

    def _is_first_mention(self, member: Member, entry: Entry) -> bool:
        if member.person.handle.lower() != entry.handle.lower():
            self._note(f"@{entry.handle} has been renamed, and is taken to mean {member.person}.")
        is_first = member not in self._taken
        self._taken.add(member)
        return is_first

    def _listing_for(self, member: Member, entry: Entry) -> Listing:
        """The one that this entry succeeds. A followed file takes over from imports by hand."""
        source, listings = self._source, self._listings[member]
        earlier = [each for each in listings if source.file and each.file == source.file] + [
            each
            for each in listings
            if each.file not in source.followed and each.is_about_committers == entry.is_about_committers
        ]
        for superseded in earlier[1:]:
            listings.remove(superseded)
            superseded.delete()
        if not earlier:
            listings.append(Listing(member=member))
        return earlier[0] if earlier else listings[-1]

    def _settle_role(self, member: Member, entry: Entry, listing: Listing) -> None:
        if member.role == entry.role:
            return
        stays = f"@{entry.handle} is listed as {as_noun(entry.role)}, and stays {as_noun(member.role)}"
        if member.role == Role.COMMITTER:
            self._note(f"{stays}. {_BY_HAND}")
        elif entry.is_former_committer:
            self._note(f"@{entry.handle} is an emeritus committer, and stays a reviewer.")
        elif entry.role == Role.EMERITUS and self._is_in_other_file(member):
            self._note(f"{stays}, as a followed file says.")
        elif entry.role == listing.role:
            self._note(f"{stays}: that was set after the list last changed. {_BY_HAND}")
        else:
            member.role = entry.role

    def _fill_in(self, member: Member, entry: Entry, listing: Listing) -> None:
        for name in ("organisation", "capacity"):
            offered, current = getattr(entry, name), getattr(member, name)
            if offered in ("", None):
                continue
            if current == getattr(listing, name):
                setattr(member, name, offered)
            elif current != offered:
                self._note(f"@{entry.handle} keeps the {name} that they have here, not {offered}.")
            setattr(listing, name, offered)

    def _add_addresses(self, member: Member, entry: Entry, listing: Listing) -> list[str]:
        has_account = ~Q(person__handle="") | Q(person__github_id__isnull=False)
        of_others = Address.objects.filter(has_account).exclude(person=member.person)
        added = []
        for email in dict.fromkeys(each.lower()[:254] for each in entry.addresses):
            if held := of_others.filter(email=email).first():
                self._note(f"{email} belongs to {held.person}, and was not given to @{entry.handle}.")
            elif email not in listing.addresses:
                listing.addresses.append(email)
                added += [email] if identity.add_address(member.person, email) else []
        return added

    def _record(self, entry: Entry, listing: Listing) -> None:
        # A bare list of handles wipes no areas, but a followed file can take back its own.
        if entry.areas or (listing.file and listing.file == self._source.file):
            listing.areas = list(entry.areas)
        listing.file, listing.handle, listing.role = self._source.file, entry.handle.lower(), entry.role
        listing.is_about_committers = entry.is_about_committers
        listing.save()

    def _relist_areas(self, member: Member) -> None:
        """The list that has their role decides, whichever was imported last."""

        def weight(listing: Listing) -> tuple[bool, ...]:
            is_followed = listing.file in self._source.followed
            return bool(listing.role), listing.role == member.role, listing.is_active, is_followed

        with_areas = [listing for listing in self._listings[member] if listing.areas]
        if not with_areas and not self._source.file:
            return
        most = max(map(weight, with_areas), default=None)
        areas = list(
            dict.fromkeys(area for each in with_areas if weight(each) == most for area in each.areas)
        )
        if areas != member.listed_areas:
            stated_areas.list_areas(member, areas)

    def _is_in_other_file(self, member: Member) -> bool:
        return any(
            each.is_active and self._source.is_other_file(each.file) for each in self._listings[member]
        )

    def _note(self, note: str) -> None:
        self._result.notes.append(note)


def _in_words(member: Member) -> dict[str, str]:
    return {
        "Role": str(member.role),
        "Areas": "; ".join(member.stated_areas),
        "Organisation": member.organisation,
        "Capacity": "" if member.capacity is None else str(member.capacity),
    }


def _differences(before: dict[str, str], after: dict[str, str]) -> list[str]:
    return [
        f"{name}: {before[name]} → {now or 'none'}" if before.get(name) else f"{name}: {now}"
        for name, now in after.items()
        if now != before.get(name, "")
    ]
