"""Draws a view of the review package, whose Markdown is our own, with people's text escaped in it."""

import re
from collections.abc import Mapping
from itertools import pairwise

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

from reviewhub.reports.package.markup import slug

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_ID = "package-"  # The page has a `verdict` of its own.
# With HTML switched off, only the parser can have written these tags.
_TOUCHES = {
    "<pre>": '<pre tabindex="0">',  # It scrolls sideways.
    r"<li>\[ \] ": '<li class="to-do"><span class="visually-hidden">To do: </span>',
    r"<li>\[x\] ": '<li class="to-do done">',
    r"<strong>P([0-3])</strong>": r'<span class="severity p\1">P\1</span>',
}


def render(text: str, views: Mapping[str, str], findings: Mapping[str, str]) -> SafeString:
    """Takes the address of each view by its file's name, and of each finding by its heading's anchor."""
    tokens = _PARSER.parse(text)
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            _anchor(token, following, findings)
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{int(token.tag[1]) + 1}"  # The page has its own title.
        for child in token.children or ():
            if child.type == "link_open":
                _point(child, views)
    html: str = _PARSER.renderer.render(tokens, _PARSER.options, {})
    for pattern, replacement in _TOUCHES.items():
        html = re.sub(pattern, replacement, html)
    return mark_safe(html)


def _anchor(heading: Token, inline: Token, findings: Mapping[str, str]) -> None:
    children = inline.children or []
    anchor = slug("".join(child.content for child in children))
    if heading.tag == "h2" or anchor in findings:  # Nothing links to the others, which may repeat.
        heading.attrSet("id", _ID + anchor)
    if anchor in findings:
        link = format_html(' <a class="tag" href="{}">Discuss</a>', findings[anchor])
        children.append(Token("html_inline", "", 0, content=link))


def _point(link: Token, views: Mapping[str, str]) -> None:
    name, _, anchor = str(link.attrs["href"]).partition("#")
    if name in views:
        link.attrSet("href", f"{views[name]}#{_ID}{anchor}" if anchor else views[name])
    else:
        link.attrSet("rel", "noreferrer")
