"""Plain text and Markdown. Lines are taken one by one, since a copied page keeps no block structure."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt

from reviewers.roster_page.contents import LONGEST_LINE
from reviewers.roster_page.lines import UNKNOWN_LEVEL, Line, link_text

# A word processor's bullets are a letter o, or symbols from the private use area.
_BULLET = re.compile(r"(?:[-*+•‣⁃∙·–—−■-◿➢➤→✓\uf0a7\uf0b7o]|\(?\d{1,4}[.)]|[a-z][.)])(?:\s+|(?=@|\[@))")  # noqa: RUF001
_HEADING = re.compile(r"(#{1,6})\s*(.*)")
_UNSHOWN = re.compile(r"<!--.*?(?:-->|\Z)|^```[^`\n]*$.*?^```", re.DOTALL | re.MULTILINE)
_LINK_DEFINITION = re.compile(r"^ {0,3}\[[^\]\n]{1,100}\]: *\S{1,500} *$", re.MULTILINE)
_FORMATTING_TAG = re.compile(r"</?(?:a|b|br|code|em|i|img|small|span|strong|sub|sup)\b", re.IGNORECASE)
_MARKDOWN = MarkdownIt(
    options_update={"maxNesting": 3}
)  # Each level multiplies the cost of a run of brackets.


def lines(text: str) -> Iterator[Line]:
    """A wrapped item is one line."""
    last = None
    for line in _each_line(text):
        if last and _continues(line, last):
            last.text += f" {line.text}"
            continue
        if last:
            yield last
        last = line
    if last:
        yield last


def _each_line(text: str) -> Iterator[Line]:
    shown = _UNSHOWN.sub(lambda hidden: "\n" * hidden[0].count("\n"), text)
    links: dict[str, Any] = {}
    _MARKDOWN.parse("\n\n".join(_LINK_DEFINITION.findall(shown)), links)
    for number, raw in enumerate(_LINK_DEFINITION.sub("", shown).expandtabs(4).split("\n"), start=1):
        content = raw.strip().lstrip("> ")
        if not re.search(r"[\w@]", content):
            continue
        line = Line(number, content, indent=len(raw) - len(raw.lstrip()))
        if content.startswith("|") and len(content) <= LONGEST_LINE:
            cells = re.split(r"(?<!\\)\|", content[1:].removesuffix("|"))
            line.cells = tuple(_unformatted(cell.strip(), links, is_item=True) for cell in cells)
        elif heading := _HEADING.fullmatch(content):
            line.heading_level, line.text = len(heading[1]), heading[2]
        elif bullet := _BULLET.match(content):
            line.is_item, line.text = True, content[bullet.end() :]
        elif content.endswith("¶"):
            line.heading_level = UNKNOWN_LEVEL
        line.text = _unformatted(line.text, links, is_item=line.is_item)
        yield line


def _continues(line: Line, last: Line) -> bool:
    stands_alone = line.is_item or line.is_heading or line.cells or line.text.startswith("@")
    may_go_on = (last.is_item or last.text.startswith("@")) and len(last.text) <= LONGEST_LINE
    is_wrapped = line.indent > last.indent or (last.text.endswith(",") and line.number == last.number + 1)
    return may_go_on and is_wrapped and not stands_alone


def _unformatted(text: str, links: dict[str, Any], *, is_item: bool) -> str:
    if len(text) > LONGEST_LINE or not re.search(r"[*_`\[<&\\]", text):
        return " ".join(text.split())
    shown, link_start, address = "", 0, ""
    for token in _MARKDOWN.parseInline(text, links)[0].children or ():
        if token.markup == "autolink":
            shown += "<" if token.nesting > 0 else ">"
        elif token.type == "link_open":
            link_start, address = len(shown), str(token.attrs["href"])
        elif token.type == "link_close":
            before, label = shown[:link_start], shown[link_start:]
            shown = before + link_text(label, address, opens_item=is_item and not before.strip())
        elif token.type == "html_inline" and _FORMATTING_TAG.match(token.content):
            shown += "; " if token.content.lower().startswith("<br") else ""
        elif token.type != "image":
            shown += token.content
    return " ".join(shown.split())
