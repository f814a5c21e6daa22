"""A page as a site generator renders it, or a fragment of one."""

import re
from contextlib import suppress
from html.parser import HTMLParser

from reviewers.roster_page.contents import UnreadableRoster
from reviewers.roster_page.lines import Line, link_text

_DOCUMENT = re.compile(r"^\s{0,80}<(?:!doctype html|html|body)\b", re.IGNORECASE | re.MULTILINE)
_MARKDOWN_LINE = re.compile(r"^ {0,8}(?:#{1,6}|[-*+]) ", re.MULTILINE)

_UNREAD = {"aside", "button", "del", "footer", "nav", "s", "script", "style", "svg", "template", "title"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = {"ul", "ol", "dl"}
_BLOCKS = {*_HEADINGS, *_LISTS, "article", "br", "div", "dt", "li", "main", "p", "pre", "section", "summary"}


def is_html(text: str) -> bool:
    """Markdown may open with a tag too."""
    starts_with_tag = re.match(r"\s*<[!?a-zA-Z]", text) is not None
    return starts_with_tag and (bool(_DOCUMENT.search(text)) or not _MARKDOWN_LINE.search(text))


def lines(text: str) -> list[Line]:
    reader = _Reader()
    # The parser refuses a malformed declaration by assertion. Its `close` is quadratic in unfinished tags.
    with suppress(AssertionError):
        reader.feed(f"{text}\n")
    if reader.rawdata.strip():
        raise UnreadableRoster(f"The HTML breaks off at line {reader.getpos()[0]}. Save the page again.")
    reader.end_line()
    return reader.lines


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._line = Line(0, "")
        self._unread: list[str] = []
        self._depth = 0
        self._cells: list[str] | None = None
        self._link: tuple[int, str] | None = None
        self._keeps_line_ends = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNREAD:
            self._unread.append(tag)
        if self._unread:
            return
        if tag == "a":
            self._link = (len(self._line.text), dict(attrs).get("href") or "")
        elif tag == "tr":
            self.end_line()
            self._cells = []
        elif self._cells is not None:
            self._start_in_row(tag, self._cells)
        elif tag == "dd":
            self._line.text += ": "
        elif tag in _BLOCKS:
            self._start_block(tag)

    def handle_endtag(self, tag: str) -> None:
        if self._unread:
            if tag == self._unread[-1]:
                self._unread.pop()
        elif tag == "a" and self._link:
            (start, address), self._link = self._link, None
            before, label = self._line.text[:start], self._line.text[start:]
            opens_item = (self._line.is_item or self._cells is not None) and not before.strip()
            self._line.text = before + link_text(label, address, opens_item=opens_item)
        elif tag in ("tr", "table") or (tag in _BLOCKS - {"dt"} and self._cells is None):
            self.end_line()
            self._depth -= tag in _LISTS
            self._keeps_line_ends &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if self._unread:
            return
        for offset, part in enumerate(data.split("\n")):
            if offset and self._keeps_line_ends:
                self.end_line()
            if part.strip() and not self._line.number:
                self._line.number = self.getpos()[0] + offset
            self._line.text += f" {part}" if offset else part

    def end_line(self) -> None:
        line = self._line
        if self._cells is not None:
            line.cells = tuple(" ".join(cell.split()) for cell in [*self._cells[1:], line.text])
            line.text = " | ".join(line.cells)
        line.text, line.indent = " ".join(line.text.split()), self._depth
        if line.number:
            self.lines.append(line)
        self._line, self._cells, self._link = Line(0, ""), None, None

    def _start_block(self, tag: str) -> None:
        # An item's text may sit in a paragraph of its own.
        is_item = tag in ("li", "dt") or (self._line.is_item and not self._line.number)
        self.end_line()
        self._line.is_item, self._line.heading_level = is_item, _HEADINGS.get(tag)
        self._depth += tag in _LISTS
        self._keeps_line_ends |= tag == "pre"

    def _start_in_row(self, tag: str, cells: list[str]) -> None:
        if tag in ("td", "th"):
            cells.append(self._line.text)
            self._line.text = ""
        elif tag in _BLOCKS and self._line.text.strip():
            self._line.text += "; "
