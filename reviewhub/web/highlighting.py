"""Colours code, one line of HTML for each line of text."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from pathlib import PurePosixPath

from django.utils.safestring import SafeString, mark_safe
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_for_filename
from pygments.token import Token, _TokenType
from pygments.util import ClassNotFound

# Lexers are regular expressions, and slow on minified or huge text.
LONGEST_LINE = 1_000
MOST_CHARACTERS = 200_000

_CLASSES = (
    (Token.Comment, "comment"),
    (Token.Keyword, "keyword"),
    (Token.Operator.Word, "keyword"),
    (Token.Literal.String, "string"),
    (Token.Literal.Number, "constant"),
    (Token.Name.Builtin, "constant"),
    (Token.Name.Tag, "constant"),
    (Token.Name.Function, "name"),
    (Token.Name.Class, "name"),
    (Token.Name.Decorator, "name"),
    (Token.Generic.Heading, "name"),
    (Token.Generic.Subheading, "name"),
)
# These would hide code from a reviewer, or show it in another order than it runs.
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\u200b\u2028-\u202e\u2066-\u2069]")


def highlight(lines: Sequence[str], path: str) -> list[SafeString]:
    text = "".join(f"{line}\n" for line in lines)
    name = PurePosixPath(path)
    lexer = _lexer_for(f"file{name.suffix}" if name.suffix else name.name)
    if lexer is None or len(text) > MOST_CHARACTERS or any(len(line) > LONGEST_LINE for line in lines):
        return [mark_safe(_visible(line)) for line in lines]

    rows: list[list[str]] = [[]]
    plain = []
    for _, token_type, value in lexer.get_tokens_unprocessed(text):
        plain.append(value)
        css_class = _class_of(token_type)
        for index, piece in enumerate(value.split("\n")):
            if index:
                rows.append([])
            if piece:
                rows[-1].append(
                    f'<span class="{css_class}">{_visible(piece)}</span>' if css_class else _visible(piece)
                )
    if "".join(plain) != text:  # a few lexers drop or reorder text, and a reviewer must see all of it
        return [mark_safe(_visible(line)) for line in lines]
    return [mark_safe("".join(row)) for row in rows[:-1]]


def _visible(text: str) -> str:
    return _INVISIBLE.sub(lambda match: f'<span class="invisible">U+{ord(match[0]):04X}</span>', escape(text))


@lru_cache(maxsize=256)
def _lexer_for(name: str) -> Lexer | None:
    try:
        return get_lexer_for_filename(name)
    except ClassNotFound:
        return None


@lru_cache(maxsize=256)
def _class_of(token_type: _TokenType) -> str:
    return next((name for parent, name in _CLASSES if parent in token_type.split()), "")
