"""Counts tokens without the model's tokenizer, erring on the high side."""

import re

# A short run of letters with the space before it, a run of indentation, or else one byte.
_PIECE = re.compile(rb" ?[A-Z]?[a-z]{1,5}| {1,8}(?= )| ?[^\s\d]|.", re.DOTALL)


def estimate(text: str) -> int:
    return len(_PIECE.findall(text.encode(errors="replace")))


def cut_to(text: str, tokens: int) -> str:
    pieces = _PIECE.findall(text.encode(errors="replace"))
    return b"".join(pieces[: max(tokens, 0)]).decode(errors="ignore")
