"""Quotes code: on one short line, and without its credentials."""

import re
from collections.abc import Collection

from tree_sitter import Node

from reviewhub.analysis.outline.values import Outline
from reviewhub.analysis.python import nodes
from reviewhub.analysis.secrets import Masker, masked_throughout
from reviewhub.analysis.wording import shorten

_BREAK_IN_BRACKETS = re.compile(r"(?<=[(\[{]) ?\n|,?\n(?=[)\]}])")
_LONGEST_TEXT = 2_000


def one_line(node: Node | None, length: int = 120) -> str:
    """Without its comments."""
    if node is None:
        return ""
    code = bytearray(node.text or b"")
    if b"#" in code:
        for comment in reversed(nodes.inside(node, "comment")):
            del code[comment.start_byte - node.start_byte : comment.end_byte - node.start_byte]
    lines = filter(None, (line.strip().removesuffix(" \\") for line in code.decode().splitlines()))
    return clipped(_BREAK_IN_BRACKETS.sub("", "\n".join(lines)).replace("\n", " "), length)


def clipped(text: str, length: int) -> str:
    """Cuts between words, because half of a credential would no longer be recognised and masked."""
    return text if len(text) <= length else f"{text[:length].rpartition(' ')[0]} …".lstrip()


def masked(outline: Outline, sources: Collection[str]) -> Outline:
    """Without the credentials of the files that it quotes."""
    mask = Masker(sources)
    safe: Outline = masked_throughout(
        outline, lambda text: shorten(mask(text), _LONGEST_TEXT).replace("\0", "")
    )
    return safe
