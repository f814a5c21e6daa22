"""Findings in a review on GitHub. They quote the pull request, and bots obey the reviewer who sends them."""

import re
from collections.abc import Sequence

from reviewhub.analysis.report import FindingSource, Severity
from reviewhub.analysis.wording import count
from reviewhub.pipeline.deliver import wording
from reviewhub.pulls.models import InlineComment, Repository
from reviewhub.reports.escaping import as_plain, as_span

LONGEST_BODY = 65_000  # GitHub takes 65,536 characters.
_MOST_PLACES = 10
_CUT = "\n\n… The rest is in ReviewHub."
# One click would commit a suggestion, and with it the zero-width spaces that we put in.
_SUGGESTION = re.compile(r"(?<=```|~~~)[ \t]*suggestion\b", re.IGNORECASE)
_NEEDLESS_BREAK = re.compile(r"(?<=[@/])\u200b(?= )")  # `a @ b` names nobody, and can then be copied.


def body(note: str, chosen: Sequence[InlineComment], repository: Repository) -> str:
    """With findings it is never empty: GitHub wants a body, and an empty one would match any reply's echo."""
    if not chosen:
        return note
    inline = sum(each.is_inline for each in chosen)
    opening = note or (f"See {count(inline, 'comment')} on the code." if inline else "")
    rest = (comment(each, repository) for each in chosen if not each.is_inline)
    return _fitted("\n\n---\n\n".join(filter(None, [opening, *rest])))


def comment(finding: InlineComment, repository: Repository) -> str:
    prose = _by_member if finding.source == FindingSource.REVIEWER else _by_machine
    paragraphs = [
        f"**[{finding.severity} {Severity(finding.severity).label}]** {_by_machine(finding.title)}",
        "" if finding.is_inline or not finding.path else _places("At", [f"{finding.path}:{finding.line}"]),
        prose(finding.what),
        finding.why and f"**Why**\n{prose(finding.why)}",
        finding.how and f"**How**\n{prose(finding.how)}",
        _places("Also at", finding.also) if finding.also else "",
        f"<sub>Source: {_by_machine(finding.provenance)}. {InlineComment.ENDING}",
    ]
    text = _NEEDLESS_BREAK.sub("", "\n\n".join(filter(None, paragraphs)))
    return _fitted(wording.without_ci_command(text, repository))


def _by_member(text: str) -> str:
    return wording.without_signals(_SUGGESTION.sub("", text))


def _by_machine(text: str) -> str:
    """Nothing in it is markup, but for `code`."""
    return wording.without_commands("\n".join(map(as_plain, text.splitlines())))


def _places(opening: str, places: Sequence[str]) -> str:
    more = f" and {len(places) - _MOST_PLACES} more" if len(places) > _MOST_PLACES else ""
    return wording.without_commands(f"{opening} {', '.join(map(as_span, places[:_MOST_PLACES]))}{more}")


def _fitted(text: str) -> str:
    return text if len(text) <= LONGEST_BODY else text[:LONGEST_BODY] + _CUT
