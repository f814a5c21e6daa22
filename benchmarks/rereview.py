"""Replays each commit of a clone's pull requests as a push, and counts what becomes of the findings."""

import argparse
import json
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.pulls import pull_requests
from reviewhub.analysis.change import Change
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.following.identities import recall
from reviewhub.analysis.following.moves import Moves
from reviewhub.analysis.following.pushes import follow
from reviewhub.analysis.report import Finding, FindingStatus, Report
from reviewhub.analysis.standards import DEFAULT_PACK, Standards, load_pack
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--standards", default=DEFAULT_PACK, metavar="PACK")
    parser.add_argument("--pulls", type=int, default=100, help="of those with several commits, the first")
    parser.add_argument("--skip", type=int, default=0, help="but for this many")
    parser.add_argument("--commits", type=int, default=12, help="of each, the first")
    parser.add_argument("--cases", type=Path, metavar="FILE", help="write the doubtful cases to this")
    options = parser.parse_args()
    repo, standards = Repo(options.clone), load_pack(options.standards)
    chains = [heads[: options.commits] for heads in _chains(repo)][options.skip :][: options.pulls]

    tally: Counter[str] = Counter()
    cases, seconds = [], []
    for report, earlier, took in (push for heads in chains for push in _pushes(repo, heads, standards)):
        tally.update(finding.status for finding in report.findings)
        tally.update(resolved=len(report.resolved), unverified=len(report.unverified), pushes=1)
        seconds += [took] * bool(earlier)
        for kind, before, after in _cases(report, earlier):
            tally[kind] += 1
            findings = {"before": _row(before), "after": [_row(finding) for finding in after]}
            cases.append({"kind": kind, "since": report.since, "head": report.head, **findings})

    print(f"{len(chains)} pull requests", *(f"{name}: {number}" for name, number in tally.items()), sep="\n")
    print(f"Seconds to follow one push: median {median(seconds):.2f}, most {max(seconds):.2f}")
    if options.cases:
        options.cases.write_text("".join(f"{json.dumps(case)}\n" for case in cases))


def _cases(report: Report, earlier: list[Finding]) -> Iterator[tuple[str, Finding, list[Finding]]]:
    """Only reading tells whether each of these is one problem or two."""
    new = [finding for finding in report.findings if finding.status is FindingStatus.NEW]
    for gone in report.resolved:
        if alike := [finding for finding in new if finding.rule == gone.rule]:
            yield "resolved beside a new finding of its rule", gone, alike
    forebears = {finding.fingerprint: finding for finding in earlier}
    for heir in report.findings:
        forebear = forebears.get(heir.fingerprint)
        if forebear and forebear.own_fingerprint != heir.own_fingerprint:
            yield "followed though its own fingerprint changed", forebear, [heir]


def _chains(repo: Repo) -> Iterator[list[str]]:
    """The commits of each pull request that has several, oldest first."""
    for base, head in pull_requests(repo):
        if len(heads := repo.text("rev-list", "--first-parent", "--reverse", head, f"^{base}").split()) > 1:
            yield heads


def _pushes(
    repo: Repo, heads: list[str], standards: Standards
) -> Iterator[tuple[Report, list[Finding], float]]:
    """Each report as the worker would make it, the findings before it, and the seconds to follow them."""
    last: Report | None = None
    known: list[Finding] = []
    for head in heads:
        if (base := repo.merge_base("HEAD", head)) is None:
            continue
        change = Change.between(repo, base, head, Limits())
        report = analyze(change, Limits(), standards)
        if last:
            start, earlier = time.perf_counter(), [*last.findings, *last.unverified]
            moves = Moves.between(repo, last.head, change, earlier, Limits())
            report = replace(report, findings=tuple(recall(report.findings, known)))
            report = follow(report, standards, last.head, earlier, moves)
            yield report, earlier, time.perf_counter() - start
        last, known = report, [*report.findings, *known]


def _row(finding: Finding) -> dict[str, object]:
    places = [
        f"{each.path}:{each.line}: {dict(each.excerpt).get(each.line, '').strip()}" for each in finding.places
    ]
    return {"rule": finding.rule, "text": f"{finding.title}. {finding.what}", "places": places}


if __name__ == "__main__":
    main()
