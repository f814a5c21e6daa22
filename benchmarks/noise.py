"""Reviews a project's last changes, and says how many of the findings a maintainer would want."""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.pulls import pull_requests
from reviewhub.analysis.change import Change
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.replay import merged_changes
from reviewhub.analysis.report import Finding, Report, Severity
from reviewhub.analysis.standards import DEFAULT_PACK, load_pack
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits

LABELS = Path(__file__).with_name("noise-labels.jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--tip", default="HEAD")
    parser.add_argument("--last", type=int, default=200)
    parser.add_argument("--unmerged", action="store_true", help="take the unmerged pull requests instead")
    parser.add_argument("--unlabelled", type=Path, metavar="FILE", help="write what has no label yet to this")
    options = parser.parse_args()
    repo = Repo(options.clone)
    reports = [analyze(change, Limits(), load_pack(DEFAULT_PACK)) for change in _changes(repo, options)]
    labels = {
        (row["commit"], row["fingerprint"]): row for row in map(json.loads, LABELS.read_text().splitlines())
    }

    verdicts: dict[tuple[str, str], list[bool]] = defaultdict(list)
    unlabelled = []
    for report in reports:
        for finding in report.findings:
            if label := labels.get((report.head[:12], finding.fingerprint)):
                kind = "P0" if finding.severity is Severity.P0 else "other"
                verdicts[label["sample"], kind].append(label["wanted"])
            else:
                unlabelled.append(_row(report, finding))

    above_p3 = [sum(finding.severity < Severity.P3 for finding in report.findings) for report in reports]
    print(f"{len(reports)} changes. Findings above P3: median {median(above_p3):g}, most {max(above_p3)}")
    for (sample, kind), wanted in sorted(verdicts.items()):
        print(f"{sample}, {kind}: {sum(wanted)} of {len(wanted)} wanted ({sum(wanted) / len(wanted):.0%})")
    print(f"No label: {len(unlabelled)}")
    if options.unlabelled:
        options.unlabelled.write_text("".join(f"{json.dumps(row)}\n" for row in unlabelled))


def _changes(repo: Repo, options: argparse.Namespace) -> Iterator[Change]:
    if options.unmerged:
        return (Change.between(repo, *ends, Limits()) for ends in pull_requests(repo, unmerged=True))
    return (change.read(repo, Limits()) for change in merged_changes(repo, options.tip, options.last))


def _row(report: Report, finding: Finding) -> dict[str, object]:
    return {
        "base": report.base[:12],
        "commit": report.head[:12],
        "fingerprint": finding.fingerprint,
        "rule": finding.rule,
        "severity": finding.severity,
        "places": [f"{place.path}:{place.line}" for place in finding.places],
        "text": " ".join((f"{finding.title}.", finding.what, finding.why, finding.how)),
    }


if __name__ == "__main__":
    main()
