"""What we say on GitHub. Bots obey our credential, so others' words must carry no command or mention."""

import re

from reviewhub.pulls.models import Event, Repository
from reviewhub.reports.prose import printable

LONGEST_QUOTE = 60_000  # GitHub takes 65,536 characters.

# Bots read the raw text, where a backslash or a code span stops nothing. A zero-width space does.
_BREAK = "\u200b"
_URL_OR_SIGNAL = re.compile(r"(?P<url>\bhttps?://[\w.~/?=%#:+-]+)|[@/]|&(?=#|\w+;)")
_MARKUP = re.compile(r"[\\*_\[\]<>~|$]")
_LINK_OR_SIGNAL = re.compile(r"[@/#&!]|www(?=\.)|GH(?=-\d)", re.IGNORECASE)


def hand_off(note: str, *, is_approval: bool) -> str:
    """In the person's own name, so the note goes as they wrote it."""
    caveat = "" if is_approval else " This is a hand-off, and not my approval to merge."
    return _paragraphs(f"Ready for a committer.{caveat}", note)


def question(event: Event) -> str:
    person = event.person
    asked = f"@{person.handle}" if person and person.handle else plain(str(person or event.subject))
    return _relayed(f"Design question from {_name(event)} for {asked}, asked in ReviewHub:", event)


def answer(event: Event, asked: Event) -> str:
    opening = f"Answer from {_name(event)} to the design question of {_name(asked)}, given in ReviewHub:"
    return _relayed(opening, event)


def duplicate(event: Event) -> str:
    """GitHub marks its timeline when a comment begins with these very words."""
    return _relayed(f"Duplicate of {event.subject}\n\nClosed by {_name(event)} in ReviewHub.", event)


def send_back(event: Event) -> str:
    return _relayed(f"Sent back to its reviewers by {_name(event)} in ReviewHub:", event)


def dismissal(event: Event) -> str:
    return _relayed(f"Dismissed by {_name(event)} in ReviewHub:", event)


def quoted(text: str) -> str:
    """A member's prose. It keeps its markup and its links, and no line of it begins a line of ours."""
    quote = "\n".join(f"> {line}".rstrip() for line in without_signals(text).splitlines())
    return quote if len(quote) <= LONGEST_QUOTE else quote[:LONGEST_QUOTE] + "…"


def without_signals(text: str) -> str:
    """For Markdown, whose links stay whole."""
    return _URL_OR_SIGNAL.sub(lambda found: found["url"] or found[0] + _BREAK, text)


def without_commands(text: str) -> str:
    """For text whose markup is escaped already."""
    return re.sub("[@/]", rf"\g<0>{_BREAK}", text)


def plain(text: str) -> str:
    """A stranger's words, on one line and with no markup or link."""
    text = _MARKUP.sub(r"\\\g<0>", printable(" ".join(text.replace("`", "").split())))
    return _LINK_OR_SIGNAL.sub(rf"\g<0>{_BREAK}", text)


def without_ci_command(text: str, repository: Repository) -> str:
    """It may be plain words, such as "ok to test", and workflows look for it anywhere in a comment."""
    words = repository.ci_argument.split() if repository.ci_trigger == Repository.CiTrigger.COMMENT else []
    if not words:
        return text
    command = r"\W+".join(map(re.escape, words))
    return re.sub(f"(?={command})(.)", rf"\1{_BREAK}", text, flags=re.IGNORECASE)


def _relayed(opening: str, event: Event) -> str:
    return _paragraphs(opening, quoted(without_ci_command(event.text, event.repository)))


def _name(event: Event) -> str:
    return f"**{plain(str(event.actor))}**"


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
