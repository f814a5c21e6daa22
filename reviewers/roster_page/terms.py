"""How files spell handles and roles."""

import re
from dataclasses import dataclass

from reviewers.identity import HANDLE
from reviewers.models import Role
from reviewers.roster_page.contents import Entry

MENTION = re.compile(rf"(?<![\w@])@({HANDLE})(?![\w/@-]|\.\w)")
PROFILE = re.compile(rf"(?:https?://)?(?:www\.)?github\.com/({HANDLE})/?", re.IGNORECASE)

_RETIRED = r"(?:emeritus|emeriti|emerita|former|past|retired|inactive|alumni)"
_COMMITTER = r"(?:committer|maintainer|approver)"
_GROUP = rf"(?:reviewer|{_COMMITTER})s"
_BARE_HEADING = re.compile(
    rf"(?:list of )?(?:(?:active|current|core|our|project|{_RETIRED}) )?"
    rf"(?:{_GROUP}(?: \(?{_RETIRED}\)?)?|emeritus|emeriti|alumni)(?: \(\d+\))?"
)
_OWNERS_HEADING = re.compile(r"(?:area|component|module|code) ?owner(?:s|ship)")


@dataclass(frozen=True)
class Standing:
    """What a heading or a role column says of someone."""

    role: Role = Role.REVIEWER
    is_former_committer: bool = False

    def entry(self, handle: str, areas: tuple[str, ...] = (), addresses: tuple[str, ...] = ()) -> Entry:
        return Entry(handle, self.role, areas, addresses, is_former_committer=self.is_former_committer)


def plain(text: str) -> str:
    return " ".join(re.sub(r"[_:：¶#]", " ", text).lower().split())  # noqa: RUF001


def handle_in(cell: str) -> str | None:
    """From `ada`, `@ada`, `Ada (@ada)` or the address of her profile."""
    if match := re.fullmatch(HANDLE, cell):
        return match[0]
    if match := PROFILE.fullmatch(cell):
        return match[1]
    match = MENTION.fullmatch(cell) or re.fullmatch(rf"[^@()]*\({MENTION.pattern}\)", cell)
    return match[1] if match else None


def standing_in(text: str) -> Standing | None:
    """Text that names both roles gives the lesser."""
    words = plain(text)
    has_reviewer = bool(re.search(r"\breviewers?\b", words))
    is_committer = bool(re.search(rf"\b{_COMMITTER}s?\b", words)) and not has_reviewer
    if re.search(rf"\b{_RETIRED}\b", words):
        return Standing(Role.EMERITUS, is_former_committer=is_committer)
    if is_committer:
        return Standing(Role.COMMITTER)
    return Standing() if has_reviewer else None


def standing_under(line: str, *, is_heading: bool = False) -> Standing | None:
    """A line that is not marked as a heading must say nothing else, or prose would hand out roles."""
    words = plain(line)
    names_a_group = is_heading and re.search(rf"\b(?:{_GROUP}|emeritus|alumni|{_RETIRED} members)\b", words)
    return standing_in(words) if names_a_group or _BARE_HEADING.fullmatch(words) else None


def heads_owners(line: str) -> bool:
    return _OWNERS_HEADING.fullmatch(plain(line)) is not None
