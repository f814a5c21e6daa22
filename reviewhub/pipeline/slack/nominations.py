"""The wording of notices about a nomination."""

from collections.abc import Sequence

from reviewers import announcement
from reviewers.nominating import Evidence
from reviewhub.analysis.secrets import Masker
from reviewhub.clients.slack import Block, Message, Span, Style
from reviewhub.pulls.models import SlackMessage

Kind = SlackMessage.Kind


def notice(
    kind: Kind, candidate: str, case: Sequence[tuple[str, str]], evidence: Evidence, url: str
) -> Message:
    link = [Block(Style.FOOTNOTE, [[Span(announcement.LINK_TEXT, url)]])] if url else []
    by = announcement.supporters(evidence)
    if kind == Kind.CONFIRMED:
        title = f"{candidate} is now a reviewer"
        return Message(title, [_headed(title, [by]), *link])
    title = announcement.title(candidate)
    if kind == Kind.NOMINATED:
        return Message(title, [_headed(title, [f"{by} {evidence.support.lack}"]), *link])
    mask = Masker(text for _, text in case)
    heads = [block for head, text in case for block in (_headed(head), Block.of(Style.QUOTE, mask(text)))]
    facts = _headed("Evidence", [f"• {fact}" for fact in announcement.facts(evidence)])
    return Message(title, [_headed(title, [by]), *heads, facts, *link])


def _headed(head: str, lines: Sequence[str] = ()) -> Block:
    return Block(Style.SECTION, [[Span(head, is_bold=True)], *([Span(line)] for line in lines)])
