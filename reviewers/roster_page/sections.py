"""Reads a page's lines: headings give roles, and under them comes one person a line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from reviewers.models import Role
from reviewers.roster_page import owners, terms
from reviewers.roster_page.contents import LONGEST_LINE, Draft, split_areas
from reviewers.roster_page.lines import UNKNOWN_LEVEL, Line
from reviewers.roster_page.records import Table
from reviewers.roster_page.terms import MENTION, Standing

_ADDRESS = re.compile(r"<([^<>\s@]{1,64}@[^<>\s@]{1,180})>")
_HANDLES = re.compile(rf"{MENTION.pattern}(?:(?:,? and |, ?| & ){MENTION.pattern})*")
_NAME_THEN_HANDLE = re.compile(rf"(?:[^\s@:()]+ ){{1,4}}\({MENTION.pattern}\)(?=$|[:,]| [-–—(<]| [A-Z])")
_SEPARATOR = re.compile(r"\s*(?:\([^()]*\)\s*(?=[:：–—-]))?[:：|=–—-]*")  # noqa: RUF001


@dataclass
class _Section:
    heading: str = ""
    level: int = UNKNOWN_LEVEL
    standing: Standing | None = field(default_factory=Standing)
    lists_owners: bool = False
    lines: list[Line] = field(default_factory=list)


def read(lines: Iterable[Line]) -> Draft:
    draft = Draft()
    sections = list(_sections(lines))
    roles = {each.standing.role for each in sections if each.standing and any(map(_person, each.lines))}
    is_committers_page = roles - {Role.EMERITUS} == {Role.COMMITTER}
    for section in sections:
        if section.lists_owners:
            owners.read(section.lines, draft)
        elif section.standing is None:
            for line in section.lines:
                if _person(line) or any(map(MENTION.fullmatch, line.cells)):
                    draft.skip(line.number, line.text, f"is under “{section.heading}”, which names no role")
        else:
            standing = section.standing
            is_retired = standing.role == Role.EMERITUS
            if is_committers_page and is_retired and "reviewer" not in section.heading.lower():
                standing = replace(standing, is_former_committer=True)
            _read_people(section.lines, standing, draft)
    return draft


def _sections(lines: Iterable[Line]) -> Iterator[_Section]:
    section = _Section()
    for line in lines:
        if following := _opened_by(line, section):
            yield section
            section = following
        else:
            section.lines.append(line)
    yield section


def _opened_by(line: Line, current: _Section) -> _Section | None:
    if line.is_item or line.cells or len(line.text) > 100 or "@" in line.text:
        return None
    heading, level = line.text.rstrip("¶# "), line.heading_level or UNKNOWN_LEVEL
    are_levels_known = UNKNOWN_LEVEL not in (level, current.level)
    if terms.heads_owners(heading):
        return _Section(heading, level, standing=None, lists_owners=True)
    if current.lists_owners and are_levels_known and level > current.level:
        return None
    # In copied text, "Plug-in maintainers" may be a part of the owners' section.
    is_heading = line.is_heading and (are_levels_known or not current.lists_owners)
    if standing := terms.standing_under(heading, is_heading=is_heading):
        return _Section(heading, level, standing)
    if are_levels_known and level <= current.level:
        return _Section(heading, level, standing=None)
    return None


def _read_people(lines: list[Line], standing: Standing, draft: Draft) -> None:
    table = Table(draft, standing)
    for (is_row, is_item), run in groupby(lines, lambda line: (bool(line.cells), line.is_item)):
        if is_row:
            for line in run:
                table.take(line.number, line.cells)
        else:
            _read_run(_with_nested_areas(run), standing, draft, is_list=is_item)


def _read_run(lines: list[Line], standing: Standing, draft: Draft, *, is_list: bool) -> None:
    """Lists and prose with nobody in them are passed over. Among people, any other line is named."""
    people = [line.number for line in lines if _person(line)]
    for line in lines:
        if len(line.text) > LONGEST_LINE and _person(line):
            draft.skip(line.number, line.text, f"has over {LONGEST_LINE:,} characters")
        elif match := _person(line):
            rest = line.text[match.end() :]
            areas, addresses = _areas(_ADDRESS.sub("", rest)), tuple(_ADDRESS.findall(rest))
            for handle in MENTION.findall(match[0]):
                draft.add(line.number, standing.entry(handle, areas, addresses))
        elif line.text.startswith("@") or (
            people and not line.is_heading and (is_list or people[0] < line.number < people[-1])
        ):
            draft.skip(line.number, line.text)


def _with_nested_areas(run: Iterable[Line]) -> list[Line]:
    """Items under a person are their areas."""
    lines: list[Line] = []
    for line in run:
        is_nested = lines and line.is_item and line.indent > lines[-1].indent
        if is_nested and "@" not in line.text and _person(lines[-1]):
            lines[-1].text += f"; {line.text}"
        else:
            lines.append(line)
    return lines


def _person(line: Line) -> re.Match[str] | None:
    return None if line.cells else _HANDLES.match(line.text) or _NAME_THEN_HANDLE.match(line.text)


def _areas(rest: str) -> tuple[str, ...]:
    """Brackets before the colon hold a note. With nothing after them, they hold the areas."""
    areas = _SEPARATOR.sub("", rest, count=1).strip()
    bracketed = re.fullmatch(r"\s*\(([^()]*)\)\.?", rest)
    return split_areas(bracketed[1] if bracketed else areas)
