"""One paragraph of Markdown, or one block of HTML, as plain text."""

import re
from html import unescape
from typing import NamedTuple

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.utils import EnvType

_PARSER = MarkdownIt("commonmark").enable("strikethrough")
_SINGLE_TILDES = re.compile(r"\A~([^~]+)~(?!~)")  # GitHub strikes with one as well.
_TAG = re.compile(r"<(/?)(\w+)")
_ASIDE = re.compile(r"\([^()]*\)|[#@]\w+|https?://\S+")
_HIDDEN = {"code", "pre", "script", "style"}
_WITHOUT_CODE = nh3.Cleaner(tags=nh3.ALLOWED_TAGS - _HIDDEN, clean_content_tags=_HIDDEN)
_WITHOUT_TAGS = nh3.Cleaner(tags=set())
_HTML_TITLE = re.compile(r"<(?:h([1-6])|summary)>(.{1,300}?)</(?:h\d|summary)>", re.DOTALL)


class Inline(NamedTuple):
    text: str  # Plain, but for `code`.
    prose: str  # Without code, and with each link's address in place of its words.
    is_struck: bool = False


def read_markdown(source: str, environment: EnvType) -> Inline:
    standing, struck, prose = "", "", ""
    inside: set[str] = set()
    [line] = _PARSER.parseInline(_SINGLE_TILDES.sub(r"~~\1~~", source), environment)
    for token in line.children or ():
        tag, nesting = _tag_of(token)
        if nesting:
            (inside.add if nesting > 0 else inside.discard)(tag)
        shown = {"text": token.content, "code_inline": f"`{token.content}`"}.get(token.type, "")
        shown += " " if tag == "br" else ""
        if inside & {"s", "del", "strike"}:
            struck += shown
            continue
        standing += shown
        if token.type == "link_open":
            prose += f" {token.attrs['href']} "
        elif not inside & {"a", "code"}:
            prose += " … " if token.type == "code_inline" else shown
    # The words beside a stroke are either a short remark on it, or what replaces it.
    is_struck = len(struck.strip()) > len(_ASIDE.sub("", standing).strip())
    return Inline(" ".join((struck if is_struck else standing).split()), prose, is_struck)


def read_html(html: str) -> Inline:
    shown = _WITHOUT_CODE.clean(html)
    text = " ".join(unescape(_WITHOUT_TAGS.clean(shown.replace("<", " <"))).split())
    return Inline(text, " ".join([text, *re.findall(r'href="([^"]*)"', shown)]))


def titles_in_html(html: str) -> list[tuple[str, int | None]]:
    """Each with its level. The summary of a folded part has none."""
    found = _HTML_TITLE.findall(_WITHOUT_CODE.clean(html))
    return [(title, int(level) if level else None) for level, title in found]


def _tag_of(token: Token) -> tuple[str, int]:
    if token.type == "html_inline" and (tag := _TAG.match(token.content)):
        return tag[2].lower(), -1 if tag[1] else 1
    return token.tag, token.nesting
