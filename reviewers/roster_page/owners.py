"""The part of a page that says who owns each area."""

import re
from collections.abc import Iterable

from reviewers.roster_page.contents import LONGEST_LINE, Draft, split_areas
from reviewers.roster_page.lines import Line
from reviewers.roster_page.terms import MENTION

LONGEST_NAME = 200

_NOTE = re.compile(r"\((?!@[\w-]+\))[^()]*\)")
_NOBODY = re.compile(r"(?:: ?\(?|\()(?:unowned|no owners?|none|vacant|tbd)\)?\.?$", re.IGNORECASE)
_NAME_END = re.compile(r"[:：](?: |$|(?=@))| [-–—|] |\(?@")  # noqa: RUF001
_OWNER_FIRST = re.compile(rf"{MENTION.pattern}: ([^@]+)")


def read(lines: Iterable[Line], draft: Draft) -> None:
    """Owners follow their area, on its line or on the next ones. Copied text has lost its indentation."""
    area = ""
    for line in lines:
        text = " | ".join(line.cells) or line.text
        if len(text) > LONGEST_LINE:
            draft.skip(line.number, text, f"has over {LONGEST_LINE:,} characters")
            area = ""
        elif owner_first := _OWNER_FIRST.fullmatch(text):
            for name in split_areas(owner_first[2]):
                draft.add_owners(name, [owner_first[1]])
        else:
            area = area if text.startswith("@") else _name_in(text)
            _read_owners(line.number, text, area, draft)


def _read_owners(number: int, text: str, area: str, draft: Draft) -> None:
    if nobody := _NOBODY.search(text):
        if name := _name_in(text[: nobody.start()]):
            draft.add_owners(name, [])
        return
    without_notes = _NOTE.sub("", text)
    handles = MENTION.findall(without_notes)
    if handles and not area:
        draft.warn(number, f"names owners but no area, and was skipped: {text[:80]}")
    elif handles:
        draft.add_owners(area, handles)
    for mistake in re.findall(r"(?<![\w@])@[^\s,;]*", MENTION.sub("", without_notes)):
        draft.warn(number, f"names an owner who is not one person's @handle: {mistake[:80]}")


def _name_in(text: str) -> str:
    """Empty for a sentence."""
    name = _NAME_END.split(text, maxsplit=1)[0].strip(" ¶#")
    is_prose = len(_NOTE.sub("", name).split()) > 10 or name.endswith(".")
    return "" if is_prose or len(name) > LONGEST_NAME else name
