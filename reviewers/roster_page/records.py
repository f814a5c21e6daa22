"""A person given as named fields: a row of a table, or a YAML mapping."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from reviewers.models import Role
from reviewers.roster_page import terms
from reviewers.roster_page.contents import LONGEST_LINE, Draft, split_areas
from reviewers.roster_page.terms import Standing

MOST_CAPACITY = 999
LONGEST_ORGANISATION = 200

_FIELDS = {
    "handle": r"(git ?hub|gh)( ?(handle|login|user( ?name)?|account|profile|id))?|handle|login|user( ?name)?",
    "name": r"name|person|member|reviewer|committer|maintainer",
    "role": r"roles?",
    "status": r"status",
    "areas": r"(areas?|topics?|focus)( of (expertise|interest)| areas?)?|expertise|components?",
    "owns": r"owns|owner of|owned areas",
    "organisation": r"organi[sz]ation|org|company|affiliation|employer",
    "capacity": r"capacity",
    "email": r"(e ?mail|mail)s?( address(es)?)?",
}
_ADDRESS = re.compile(r"[^<>\s@]{1,64}@[^<>\s@]{1,180}")


def field_called(name: str) -> str:
    """Empty for one that is not read."""
    words = " ".join(re.findall(r"[a-z]+", re.sub(r"\(.*", "", name[:100].lower())))
    return next((field for field, pattern in _FIELDS.items() if re.fullmatch(pattern, words)), "")


def columns_of(cells: Sequence[str]) -> list[str] | None:
    """The field in each column, if this row is a header."""
    columns = [field_called(cell) for cell in cells]
    if "handle" in columns or ("name" in columns and len(set(columns) - {"", "name"}) > 0):
        return None if any(cell.startswith("@") and not field_called(cell) for cell in cells) else columns
    return None


def take(draft: Draft, line: int, fields: Mapping[str, str], standing: Standing) -> None:
    fields = {name: " ".join(value[: LONGEST_LINE + 1].split()) for name, value in fields.items()}
    text = ", ".join(filter(None, fields.values()))
    handle = terms.handle_in(fields.get("handle", fields.get("name", "")))
    stated = terms.standing_in(role) if (role := fields.get("role")) else standing
    if len(text) > LONGEST_LINE:
        draft.skip(line, text, f"has over {LONGEST_LINE:,} characters")
    elif handle is None:
        draft.skip(line, text, "has no valid handle")
    elif stated is None:
        draft.skip(line, text, "has a role that is not reviewer, committer or emeritus")
    else:
        status = terms.standing_in(fields.get("status", ""))
        if stated.role != Role.EMERITUS and Role.EMERITUS in (standing.role, status and status.role):
            stated = Standing(Role.EMERITUS, is_former_committer=stated.role == Role.COMMITTER)
        entry = stated.entry(handle, split_areas(fields.get("areas", "")), _addresses(draft, line, fields))
        organisation = fields.get("organisation", "")[:LONGEST_ORGANISATION].rstrip()
        draft.add(line, replace(entry, organisation=organisation, capacity=_capacity(draft, line, fields)))
        for area in filter(None, map(str.strip, fields.get("owns", "").split(";"))):
            draft.add_owners(area, [handle])


def _capacity(draft: Draft, line: int, fields: Mapping[str, str]) -> int | None:
    text = fields.get("capacity", "")
    if whole := re.fullmatch(r"(\d{1,3})(?:[.,]00?)?", text):
        return int(whole[1])
    if text:
        draft.warn(line, f"has a capacity that is not a whole number up to {MOST_CAPACITY}: {text[:80]}")
    return None


def _addresses(draft: Draft, line: int, fields: Mapping[str, str]) -> tuple[str, ...]:
    given = re.findall(r"[^\s,;<>]+", fields.get("email", ""))
    if mistakes := [each for each in given if not _ADDRESS.fullmatch(each)]:
        draft.warn(line, f"has an e-mail address that is not valid: {mistakes[0][:80]}")
    return tuple(filter(_ADDRESS.fullmatch, given))


class Table:
    """Takes rows one by one. A header may come again, and a row that only names a role is a heading."""

    def __init__(self, draft: Draft, standing: Standing) -> None:
        self._draft, self._standing = draft, standing
        self._columns: list[str] | None = None

    def take(self, line: int, row: Sequence[str]) -> None:
        cells = [cell.strip() for cell in row]
        filled = [cell for cell in cells if re.search(r"\w", cell)]
        if len(filled) == 1 and (standing := terms.standing_under(filled[0])):
            self._standing = standing
        elif (columns := columns_of(cells)) and self._is_new_header(columns):
            self._columns = columns
        elif filled and (columns := self._columns or assumed_columns(cells)):
            self._take_person(line, cells, columns)
        elif any("@" in cell for cell in cells):
            self._draft.skip(line, ", ".join(filled), "is in a table with no `handle` column")

    def _is_new_header(self, columns: list[str]) -> bool:
        # Somebody's handle may be "user", and their role is "reviewer".
        return self._columns in (None, columns) or {"areas", "role"} & set(columns) == {"areas", "role"}

    def _take_person(self, line: int, cells: list[str], columns: list[str]) -> None:
        spare = list(filter(None, cells[len(columns) :]))
        if cells[0].lower() in ("total", "totals", "sum") and not terms.standing_in(" ".join(cells)):
            self._draft.skip(line, ", ".join(cells), "looks like a sum")
            return
        if spare and columns[-1] != "areas":
            self._draft.skip(line, ", ".join(cells), "has more cells than the header")
            return
        fields = dict.fromkeys(filter(None, columns), "")
        # Areas with no quotes around them run on past the last column.
        for column, cell in zip(columns + ["areas"] * (len(cells) - len(columns)), cells, strict=False):
            if column == "areas" and fields.get(column):
                fields[column] += f", {cell}"
            elif column:
                fields[column] = fields.get(column) or cell
        take(self._draft, line, fields, self._standing)


def assumed_columns(cells: Sequence[str]) -> list[str] | None:
    """For a table with no header, where this row leaves no doubt."""
    if len(cells) < 2 or not terms.handle_in(cells[0]):
        return None
    if cells[1].strip().lower() in Role.values:
        return ["handle", "role", "areas"]
    return ["handle", "areas"] if cells[0].startswith("@") else None
