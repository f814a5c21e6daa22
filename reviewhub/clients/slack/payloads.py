"""Fits a message into Slack's limits, and writes it as Block Kit."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from reviewhub.clients.slack import markup
from reviewhub.clients.slack.messages import Block, Line, Message, Span, Style

MOST_BLOCKS = 50
LONGEST_HEADER = 150
LONGEST_BLOCK = 3_000
LONGEST_SUMMARY = 4_000
# Slack documents no total, but is reported to refuse blocks of about 13,000 characters.
LONGEST_MESSAGE = 12_000


def payload_of(message: Message) -> dict[str, Any]:
    message = fitted(message)
    return {
        "text": markup.escaped(message.summary),
        "blocks": [_as_block_kit(block) for block in message.blocks],
        "mrkdwn": False,
        "unfurl_links": False,
        "unfurl_media": False,
    }


def fitted(message: Message) -> Message:
    """Text is cut before it is escaped and measured after, so no cut falls inside an entity or a link."""
    blocks = [block for block in message.blocks if markup.of_block(block).strip()][:MOST_BLOCKS]
    share = _fair_share([_size(markup.of_block(block)) for block in blocks])
    summary = message.summary
    length = _longest(len(summary), lambda n: _size(markup.escaped(_cut(summary, n))) <= LONGEST_SUMMARY)
    return Message(
        _cut(summary, length),
        [_fit(block, LONGEST_HEADER if block.style == Style.HEADER else share) for block in blocks],
    )


def _fair_share(sizes: Sequence[int]) -> int:
    """The most that one block may take. So a long one is cut, and pushes out none after it."""
    return _longest(LONGEST_BLOCK, lambda most: sum(min(size, most) for size in sizes) <= LONGEST_MESSAGE)


def _fit(block: Block, room: int) -> Block:
    def first(characters: int) -> Block:
        return replace(block, lines=_first_characters(block.lines, characters))

    if _size(markup.of_block(block)) <= room:
        return block
    return first(_longest(room, lambda characters: _size(markup.of_block(first(characters))) <= room))


def _first_characters(lines: Sequence[Line], room: int) -> list[Line]:
    kept: list[Line] = []
    for line in lines:
        spans: list[Span] = []
        for span in line:
            if len(span.text) > room:
                last = replace(span, text=_cut(span.text, room)) if room else Span("…")
                return [*kept, [*spans, last]]
            spans.append(span)
            room -= len(span.text)
        kept.append(spans)
    return kept


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def _longest(most: int, fits: Callable[[int], bool]) -> int:
    return most if fits(most) else bisect_right(range(1, most), False, key=lambda length: not fits(length))


def _size(text: str) -> int:
    """Slack does not say whether an emoji is one character or two."""
    return len(text.encode("utf-16-le")) // 2


def _as_block_kit(block: Block) -> dict[str, Any]:
    text = markup.of_block(block)
    if block.style == Style.HEADER:
        return {"type": "header", "text": {"type": "plain_text", "text": text, "emoji": False}}
    # Without `verbatim`, Slack would make mentions and links of bare words.
    content = {"type": "mrkdwn", "text": text, "verbatim": True}
    if block.style == Style.FOOTNOTE:
        return {"type": "context", "elements": [content]}
    return {"type": "section", "text": content}
