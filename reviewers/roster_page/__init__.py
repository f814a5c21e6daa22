"""Reads a project's list of people. The content tells the format, so a paste needs no file name."""

import codecs
import re
import unicodedata

from reviewers.models import Role
from reviewers.roster_page import from_csv, from_html, from_text, from_yaml, sections
from reviewers.roster_page.contents import Draft, Entry, Page, UnreadableRoster, split_areas

__all__ = ["Entry", "Page", "UnreadableRoster", "read", "split_areas"]

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
)
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read(content: bytes, *, role: Role | None = None) -> Page:
    """`role` is for all but emeritus people. Without it, the file decides."""
    page = _read_text(_as_seen(_decode(content))).finish(role)
    if not page.entries:
        advice = "Give one person a line, such as `- @octocat: Docs, CI`, or a table with a `handle` column."
        raise UnreadableRoster(f"No people were found. {page.warnings[0] if page.warnings else advice}")
    return page


def _as_seen(text: str) -> str:
    """Without what copying from a page, a terminal or a chat adds. Lines keep their numbers."""
    text = _INVISIBLE.sub("", re.sub(r"\r\n?", "\n", text)).replace("\N{NO-BREAK SPACE}", " ")
    fenced = re.fullmatch(r"```\w*(\n.*\n)```", text.rstrip(), re.DOTALL)
    return unicodedata.normalize("NFC", fenced[1] if fenced and "```" not in fenced[1] else text)


def _read_text(text: str) -> Draft:
    if from_html.is_html(text):
        return sections.read(from_html.lines(text))
    if delimiter := from_csv.delimiter_of(text):
        return from_csv.read(text, delimiter)
    if from_yaml.has_records(text):
        return from_yaml.read(text)
    # Many a page is valid YAML too, so that comes last.
    draft = sections.read(from_text.lines(text))
    return from_yaml.read(text) if draft.is_empty and from_yaml.may_be_yaml(text) else draft


def _decode(content: bytes) -> str:
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if content.startswith(mark)), None)
    if encoding is None and b"\0" in content[:2]:
        encoding = "utf-16-be" if content[0] == 0 else "utf-16-le"
    for attempt in [encoding] if encoding else ["utf-8", "cp1252"]:
        try:
            text = content.decode(attempt)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise UnreadableRoster("This is not a text file. Save it as text, Markdown, HTML, CSV or YAML.")
