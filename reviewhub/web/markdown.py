"""Renders what people wrote. Their HTML shows as text, and no page loads anything from another host."""

import re
from collections.abc import Sequence
from typing import Any

import nh3
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

_TAGS = {
    *("a", "blockquote", "br", "code", "em", "hr", "li", "ol", "p", "pre", "s", "strong", "ul"),
    *("table", "tbody", "td", "th", "thead", "tr"),
}
_CLEANER = nh3.Cleaner(
    tags=_TAGS,
    attributes={"a": {"href"}, "ol": {"start"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
)
# Templates are full of comments, which GitHub hides too, and of folds, which are shown open.
_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|</?(?:details(?: open)?|summary)>", re.DOTALL)


def _html_as_text(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    text = escape(_UNSEEN.sub("", tokens[index].content).strip())
    return f"<p>{text}</p>" if text and tokens[index].block else text


def _image_as_link(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    image = tokens[index]
    return format_html('<a href="{}">{}</a>', image.attrs["src"], image.content or "image")


_PARSER = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
_PARSER.add_render_rule("html_block", _html_as_text)
_PARSER.add_render_rule("html_inline", _html_as_text)
_PARSER.add_render_rule("image", _image_as_link)
# A heading of theirs must not pass for one of the page's own.
_PARSER.add_render_rule("heading_open", lambda *arguments: "<p><strong>")
_PARSER.add_render_rule("heading_close", lambda *arguments: "</strong></p>")


def render(text: str) -> SafeString:
    return mark_safe(_CLEANER.clean(_PARSER.render(text)))
