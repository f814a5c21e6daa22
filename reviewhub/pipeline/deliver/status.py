"""The words of the status report. They hold no time, so they change only when the facts do."""

from collections.abc import Iterator

from django.conf import settings

from reviewhub.pipeline.deliver import wording
from reviewhub.pulls import analyses
from reviewhub.pulls.models import Analysis, Finding, PullRequest

MOST_LINES = 5
LONGEST_LINE = 200


def link(pull: PullRequest) -> str:
    return f"{settings.PUBLIC_URL}{pull.get_absolute_url()}" if settings.PUBLIC_URL else ""


def summary(pull: PullRequest) -> str:
    blocks = [f"**Stage:** {pull.get_stage_display()}"]
    if pull.is_open:
        blocks += [*_turns(pull), *_findings(pull)]
    if address := link(pull):
        blocks.append(f"[Open in ReviewHub]({address})")
    return "\n\n".join(blocks)


def _turns(pull: PullRequest) -> Iterator[str]:
    turns = pull.turns.select_related("person")
    if lines := [f"{turn.person or turn.get_pool_display()}: {turn.reason}" for turn in turns]:
        yield "**Whose turn:**"
        yield _listed(pull, lines)


def _findings(pull: PullRequest) -> Iterator[str]:
    if pull.finding_counts is None:
        state = "could not be" if pull.analysis == Analysis.FAILED else "has not yet been"
        yield f"**Findings:** this revision {state} analysed."
        return
    counts = ", ".join(f"{count} {severity}" for severity, count in pull.finding_counts.items() if count)
    extent = " in the part that could be checked" if pull.analysis == Analysis.PARTIAL else ""
    yield f"**Open findings:** {counts or 'none'}{extent}. Rules advise; only people approve."
    if findings := [each for each in analyses.current_findings(pull) if each.counts]:
        yield _listed(pull, [_described(finding) for finding in findings])


def _described(finding: Finding) -> str:
    where = "".join(f" ({place.path}:{place.line})" for place in finding.places[:1])
    return f"{finding.severity}: {finding.title}{where}"


def _listed(pull: PullRequest, lines: list[str]) -> str:
    shown = [line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE] + "…" for line in lines[:MOST_LINES]]
    if len(lines) > MOST_LINES:
        shown.append(f"and {len(lines) - MOST_LINES} more")
    return wording.without_ci_command(
        "\n".join(f"- {wording.plain(line)}" for line in shown), pull.repository
    )
