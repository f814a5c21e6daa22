"""Writes a roster in forms that `read` takes back."""

import csv
import io
import re

from reviewers.models import Member, Role, Roster
from reviewers.roster_page.spreadsheets import guarded

_HEADINGS = {Role.COMMITTER: "Committers", Role.REVIEWER: "Reviewers", Role.EMERITUS: "Emeritus"}
_MARKUP = re.compile(r"[\\`*\[\]<]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")


def as_page(roster: Roster) -> str:
    members = _members(roster)
    parts = ["# Roster", "Sorted alphabetically by GitHub handle."]
    for role, heading in _HEADINGS.items():
        if lines := [_line(member) for member in members if member.role == role]:
            parts += [f"## {heading}", "\n".join(lines)]
    owners: dict[str, list[str]] = {}
    for member in members:
        for area in member.owned_areas.all() if member.person.handle else ():
            owners.setdefault(area.name, []).append(f"@{member.person.handle}")
    if owners:
        lines = [
            f"- {_escaped(area)}: {', '.join(owners[area])}" for area in sorted(owners, key=str.casefold)
        ]
        parts += ["## Area Owners", "\n".join(lines)]
    return "\n\n".join(parts) + "\n"


def as_csv(roster: Roster, *, with_addresses: bool) -> str:
    """It opens with a byte order mark, without which Excel misreads UTF-8."""
    columns = ["handle", "name", "role", "areas", "owns", "organisation", "capacity"]
    output = io.StringIO()
    writer = csv.DictWriter(output, [*columns, "email"] if with_addresses else columns, extrasaction="ignore")
    writer.writeheader()
    for member in _members(roster):
        row = {
            "handle": member.person.handle,
            "name": member.person.name,
            "role": member.role,
            "areas": "; ".join(member.stated_areas),
            "owns": "; ".join(sorted(area.name for area in member.owned_areas.all())),
            "organisation": member.organisation,
            "capacity": "" if member.capacity is None else str(member.capacity),
            "email": "; ".join(sorted(address.email for address in member.person.addresses.all())),
        }
        writer.writerow({column: guarded(" ".join(cell.split())) for column, cell in row.items()})
    return f"\ufeff{output.getvalue()}"


def _members(roster: Roster) -> list[Member]:
    """Sorted here, since a database's collation may pass over hyphens."""
    members = roster.members.select_related("person").prefetch_related("owned_areas", "person__addresses")
    return sorted(members, key=lambda member: str(member.person).casefold())


def _line(member: Member) -> str:
    person, areas = member.person, _escaped("; ".join(member.stated_areas))
    # A name from git can be anything, and must not read as somebody's handle.
    who = f"@{person.handle}" if person.handle else f"No handle: {_escaped(person.name)}"
    return f"- {who}: {areas}" if areas else f"- {who}"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
