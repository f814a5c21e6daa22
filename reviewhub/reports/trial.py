"""What a replay of standards found, for a person and for a script."""

from collections.abc import Iterator
from typing import Any

from reviewhub.analysis.replay import RuleTally, Tally
from reviewhub.analysis.report import Finding
from reviewhub.analysis.secrets import mask
from reviewhub.analysis.wording import count, listing, shorten
from reviewhub.git.history import LoggedCommit
from reviewhub.reports.prose import printable


def as_dict(tally: Tally, branch: str) -> dict[str, Any]:
    return {
        "standards": tally.standards.name,
        "branch": branch,
        "changes": tally.changes,
        "with_findings": tally.with_findings,
        "with_blocking_findings": tally.blocked,
        "partial": [commit.id for commit in tally.partial],
        "rules": [
            {
                "id": each.rule.id,
                "severity": each.rule.severity.value,
                "ran_on": each.ran_on,
                "fired_on": each.fired_on,
                "failed_on": each.failed_on,
                "findings": each.findings,
                "examples": [_example(*example) for example in each.examples],
            }
            for each in tally.rules
        ],
        "checklists": [{"name": name, "applied_to": times} for name, times in tally.checklists.most_common()],
    }


def _example(commit: LoggedCommit, finding: Finding) -> dict[str, Any]:
    place = finding.places[0] if finding.places else None
    return {
        "commit": commit.id,
        "subject": mask(commit.subject),
        "severity": finding.severity.value,
        "title": finding.title,
        "path": place.path if place else None,
        "line": place.line if place else None,
        "what": finding.what,
    }


def as_text(tally: Tally, branch: str) -> str:
    fired = [each for each in tally.rules if each.fired_on]
    opening = [
        f"{tally.standards.name}, over the last {count(tally.changes, 'change')} on {branch}:",
        f"{tally.with_findings:,} would have had a finding, {tally.blocked:,} a blocking one.",
    ]
    sections = [opening, list(_table(fired)), *map(list, map(_examples, fired)), list(_notes(tally))]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines) + "\n"


def _table(fired: list[RuleTally]) -> Iterator[str]:
    if fired:
        width = max(len(each.rule.id) for each in fired)
        yield f"{'Rule':{width + 4}}  Changes  Share  Findings"
        for each in fired:
            figures = f"{each.fired_on:7,}  {each.fired_on / each.ran_on:5.0%}  {each.findings:8,}"
            yield f"{each.rule.severity}  {each.rule.id:{width}}  {figures}"


def _examples(tally: RuleTally) -> Iterator[str]:
    if tally.examples:
        yield f"{tally.rule.id}: {tally.rule.summary}"
    for commit, finding in tally.examples:
        yield f"  {commit.id[:8]}  {shorten(mask(commit.subject), 90)}"
        yield from (f"      {place.path}:{place.line}" for place in finding.places[:1])
        yield f"      {finding.what}"


def _notes(tally: Tally) -> Iterator[str]:
    groups = {
        "Never fired": [each.rule.id for each in tally.rules if each.ran_on and not each.fired_on],
        "Not run, because history has no pull request's title and description": [
            each.rule.id for each in tally.rules if not each.ran_on
        ],
        "Failed or ran out of time on some changes": [each.rule.id for each in tally.rules if each.failed_on],
    }
    yield from (f"{note}: {listing(ids, most=None)}." for note, ids in groups.items() if ids)
    if tally.checklists:
        uses = ", ".join(f"{name} {times:,}" for name, times in tally.checklists.most_common())
        yield f"Changes that each checklist applied to: {uses}."
    if tally.partial:
        commits = listing((commit.id[:8] for commit in tally.partial), most=10)
        yield f"Checked only in part: {commits}. `reviewhub review COMMIT` says what was left out."
