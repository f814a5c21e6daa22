"""Sets the index and the footprints against git's own merge of every pair that shares a path."""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from benchmarks.pulls import pull_requests
from reviewhub.analysis.collisions import keys, wording
from reviewhub.analysis.collisions.breaks import Snapshot, breaks_between
from reviewhub.analysis.collisions.clashes import clashes_between, needs_trial
from reviewhub.analysis.collisions.reading import footprint_of, landing_of
from reviewhub.analysis.collisions.values import Footprint
from reviewhub.analysis.scope import Scope
from reviewhub.git import history
from reviewhub.git.merges import Bench, bench_for
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mirror", type=Path, help="a clone with refs/pull/*")
    parser.add_argument("--every", type=int, default=20, help="take every Nth commit of HEAD as a base")
    options = parser.parse_args()
    repo = Repo(options.mirror)
    line = repo.text("rev-list", "--first-parent", "HEAD").split()
    refs = repo.text("for-each-ref", "--format=%(objectname) %(refname)", "refs/pull/*/head").splitlines()
    numbers = {head: int(ref.split("/")[2]) for head, ref in map(str.split, refs)}
    pulls = list(pull_requests(repo))
    tally: Counter[str] = Counter()
    for tip in line[:: options.every]:
        past = set(repo.text("rev-list", tip).split())
        with bench_for(repo, tip, tip) as bench:
            footprints = list(_footprints(bench, [head for base, head in pulls if base in past]))
            tally.update({"bases": 1, "landings": len(footprints)})
            tally.update(_compare(bench, footprints, numbers))
    for label, number in tally.items():
        print(f"{number:7,}  {label}")


def _footprints(bench: Bench, heads: list[str]) -> Iterator[Footprint]:
    """Of those that merge cleanly, and still change something."""
    for head in heads:
        if (change := landing_of(bench, head, Limits())).files:
            footprint = footprint_of(Scope(change, Limits()))
            commits = history.commits_between(bench.repo, bench.tip, head)
            yield replace(footprint, head=head, commits=tuple(commits))


def _compare(bench: Bench, footprints: list[Footprint], numbers: dict[str, int]) -> Iterator[str]:
    held = {each.head: set(keys.held_by(each)) for each in footprints}
    sought = {each.head: set(keys.sought_by(each)) for each in footprints}
    for first, second in combinations(footprints, 2):
        yield "pairs"
        is_offered = not sought[first.head].isdisjoint(held[second.head])
        if not is_offered and first.paths.isdisjoint(second.paths):
            continue
        merge = bench.land_both(first.head, second.head)
        assert merge is not None
        yield "merged by git"
        yield from ["offered by the index"] * is_offered
        clashes = clashes_between(first, second) if is_offered and not first.is_stacked_with(second) else []
        if needs_trial(first, second, clashes):
            yield f"left to git, which finds {'a' if merge.conflicts else 'no'} conflict"
        elif bool(clashes) != bool(merge.conflicts):
            print(f"On {bench.tip[:8]}, #{numbers[first.head]} and #{numbers[second.head]}:", clashes, merge)
            yield "false conflicts" if clashes else "missed conflicts"
        elif clashes:
            yield "conflicts found without git"
            yield from ["of them with other files than git names"] * (
                {clash.path for clash in clashes} != set(merge.conflicts)
            )
        for remover, importer in () if merge.conflicts else ((first, second), (second, first)):
            if (breaks := breaks_between(remover, importer)) and not first.is_stacked_with(second):
                is_confirmed = bool(Snapshot(bench.repo, merge.tree, Limits()).confirmed(breaks))
                label = f"breaks, {'confirmed' if is_confirmed else 'refuted'} by the merged tree"
                found = wording.of_breaks(numbers[remover.head], numbers[importer.head], breaks)
                print(
                    f"On {bench.tip[:8]}, {label}, sure {all(each.is_sure for each in breaks)}:",
                    *found.evidence,
                )
                yield label


if __name__ == "__main__":
    main()
