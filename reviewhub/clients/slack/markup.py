"""Slack's `mrkdwn`, written so that people's text can neither ping anyone nor make a link."""

import re
from urllib.parse import quote

from reviewhub.clients.slack.messages import Block, Line, Span, Style
from reviewhub.git.text import storable

_JOINER = "\N{WORD JOINER}"
# Slack decodes these three entities and no others. The joiner is unseen, and breaks up `@here`.
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": f"@{_JOINER}"})
# Styles have no escape. Their marks count only at the edge of a word, so there they are fenced off.
_STYLE_MARK = re.compile(r"(?<![^\W_])[*_~`]|[*_~`](?![^\W_])")
_BREAK_OR_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def escaped(text: str) -> str:
    """On one line, so that it cannot pass for a line of ours."""
    return _BREAK_OR_CONTROL.sub(" ", storable(text)).translate(_ESCAPES)


def of_block(block: Block) -> str:
    if block.style == Style.HEADER:
        return " ".join(escaped(span.text) for line in block.lines for span in line)
    prefix = "> " if block.style == Style.QUOTE else ""
    return "\n".join(prefix + _of_line(line) for line in block.lines)


def _of_line(line: Line) -> str:
    return "".join(map(_of_span, line))


def _of_span(span: Span) -> str:
    text = _STYLE_MARK.sub(rf"{_JOINER}\g<0>{_JOINER}", escaped(span.text))
    if span.url:
        text = f"<{quote(span.url, safe='%:/?#[]=&+').replace('&', '&amp;')}|{text}>"
    return f"*{text}*" if span.is_bold else text
