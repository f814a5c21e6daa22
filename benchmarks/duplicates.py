"""Finds the duplicates among all of a clone's pull requests, and says how many pairs are right.

Every pair that shares a key of the index or an issue is judged, as if none had ever been closed.
"""

import argparse
import json
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from statistics import mean, median

from reviewhub.analysis.change import Change
from reviewhub.analysis.likeness.judging import judge
from reviewhub.analysis.likeness.reading import keys_of, likeness_of
from reviewhub.analysis.likeness.values import Likeness, NamedIssue, Submission
from reviewhub.analysis.roadmap.references import Home, issues_named
from reviewhub.git import history
from reviewhub.git.history import LoggedCommit
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits

LABELS = Path(__file__).with_name("duplicate-labels.jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    repo = Repo(parser.parse_args().clone)
    landings = {commit.pull_number: commit for commit in history.log(repo, "HEAD", merges=True)}
    aside = history.log(repo, "--all", "^HEAD", merges=True)
    merged_elsewhere = {commit.pull_number for commit in aside} - landings.keys()
    submissions, heads, seconds = {}, {}, []
    for number, change in changes_of(repo):
        start = sum(os.times()[:4])
        likeness = likeness_of(change, Limits())
        seconds.append(sum(os.times()[:4]) - start)
        submissions[number] = submission_of(number, change, likeness, landings.get(number))
        if number in merged_elsewhere:  # Git tells no more than this of a base branch.
            submissions[number] = replace(submissions[number], base_branch="another")
        heads[number] = change.head[:12]

    holders = defaultdict(list)
    for number, each in submissions.items():
        for key in keys_of(each.likeness) | {each.likeness.fingerprint, *(i.reference for i in each.issues)}:
            holders[key].append(number)
    pairs = sorted({pair for numbers in holders.values() for pair in combinations(numbers, 2)})
    labels = {tuple(row["heads"]): row["right"] for row in map(json.loads, LABELS.read_text().splitlines())}
    found = []
    for first, second in pairs:
        if verdict := judge(submissions[first], submissions[second]):
            found.append(labels.get((heads[first], heads[second])))
            label = {True: "right", False: "wrong", None: "no label"}[found[-1]]
            print(f"{first} {second} ({heads[first]} {heads[second]}), {label}: {' '.join(verdict.evidence)}")
    print(f"{len(submissions)} pull requests, {len(pairs):,} pairs judged, {len(found)} found")
    print(f"Right: {found.count(True)}. Wrong: {found.count(False)}. No label: {found.count(None)}")
    print(f"CPU for a likeness, with git's: median {median(seconds):.2f} s, mean {mean(seconds):.2f} s")


def changes_of(repo: Repo) -> Iterator[tuple[int, Change]]:
    """Each against its own merge base, as it was before it merged."""
    landed = {commit.id: commit.pull_number for commit in history.log(repo, "HEAD", merges=True)}
    options = ("--sort=version:refname", "--format=%(objectname) %(refname)")
    for head, ref in map(str.split, repo.text("for-each-ref", *options, "refs/pull/*/head").splitlines()):
        number = int(ref.split("/")[2])
        if landed.get(head) not in (None, number):
            continue  # Its head is another's merge, so it has no change of its own.
        base = repo.merge_base("HEAD", head)
        if base == head:
            base = repo.merge_base(f"{history.landing_of(repo, head, 'HEAD')}^", head)
        if base:
            yield number, Change.between(repo, base, head, Limits())


def submission_of(
    number: int, change: Change, likeness: Likeness, landing: LoggedCommit | None
) -> Submission:
    """Git has no descriptions. A squashed commit keeps the title; otherwise the first commit's serves."""
    if not (commits := change.commits()):
        return Submission(number, likeness)
    first = commits[-1]
    named = issues_named(first.subject, first.body, Home())
    return Submission(
        number,
        likeness,
        title=landing.subject if landing and len(landing.parents) == 1 else first.subject,
        body=first.body,
        author=first.author.email,
        issues=tuple(NamedIssue(str(reference), closes) for reference, closes in named.items()),
        opened_at=first.written_at,
        merged_at=landing.committed_at if landing else None,
        merge_commit=landing.id if landing else "",
    )


if __name__ == "__main__":
    main()
