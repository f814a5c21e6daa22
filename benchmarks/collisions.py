"""Sets the index and the footprints against git's own merge of every pair of pull requests."""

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
    parser.add_argument("--every", type=int, default=10, help="take every Nth commit of HEAD as a base")
    options = parser.parse_args()
    repo = Repo(options.mirror)
    line = repo.text("rev-list", "--first-parent", "HEAD").split()
    refs = repo.text("for-each-ref", "--format=%(objectname) %(refname)", "refs/pull/*/head").splitlines()
    numbers = {head: int(ref.split("/")[2]) for head, ref in map(str.split, refs)}
    pulls = list(pull_requests(repo))
    tally: Counter[str] = Counter()
    seen: set[tuple[str, str]] = set()
    for tip in line[:: options.every]:
        past = set(repo.text("rev-list", tip).split())
        with bench_for(repo, tip, tip) as bench:
            footprints = list(_footprints(bench, [head for base, head in pulls if base in past]))
            for first, second in combinations(footprints, 2):
                if (first.head, second.head) not in seen:
                    seen.add((first.head, second.head))
                    tally.update(_compare(bench, first, second, numbers))
    print(f"{len({head for pair in seen for head in pair}):7,}  pull requests")
    for label, number in sorted(tally.items()):
        print(f"{number:7,}  {label}")


def _footprints(bench: Bench, heads: list[str]) -> Iterator[Footprint]:
    """Of those that merge cleanly, and still change something."""
    for head in heads:
        if (change := landing_of(bench, head, Limits())).files:
            footprint = footprint_of(Scope(change, Limits()))
            commits = history.commits_between(bench.repo, bench.tip, head)
            yield replace(footprint, head=head, commits=tuple(commits))


def _compare(bench: Bench, first: Footprint, second: Footprint, numbers: dict[str, int]) -> Iterator[str]:
    merge = bench.land_both(first.head, second.head)
    assert merge is not None
    is_offered = not set(keys.sought_by(first)).isdisjoint(keys.held_by(second))
    is_compared = is_offered and not first.is_stacked_with(second)
    clashes = clashes_between(first, second) if is_compared else []
    facts = {
        "pairs": True,
        "pairs that share a file": not first.paths.isdisjoint(second.paths),
        "pairs that the index offers": is_offered,
        "conflicts by git": bool(merge.conflicts),
    }
    yield from (label for label, holds in facts.items() if holds)
    if needs_trial(first, second, clashes):
        yield f"left to git, which finds {'a' if merge.conflicts else 'no'} conflict"
    elif bool(clashes) != bool(merge.conflicts):
        print(f"On {bench.tip[:8]}, #{numbers[first.head]} and #{numbers[second.head]}:", clashes, merge)
        yield "conflicts made up" if clashes else "conflicts missed"
    elif clashes:
        is_exact = {clash.path for clash in clashes} == set(merge.conflicts)
        yield f"conflicts found without git, in {'the same' if is_exact else 'other'} files"
    if is_compared and not merge.conflicts:
        for remover, importer in (first, second), (second, first):
            if breaks := breaks_between(remover, importer):
                is_confirmed = Snapshot(bench.repo, merge.tree, Limits()).confirmed(breaks)
                guess = "sure" if all(each.is_sure for each in breaks) else "suspected"
                label = f"breaks {guess}, and {'confirmed' if is_confirmed else 'refuted'} by the merged tree"
                found = wording.of_breaks(numbers[remover.head], numbers[importer.head], breaks)
                print(f"On {bench.tip[:8]}, {label}:", *found.evidence)
                yield label


if __name__ == "__main__":
    main()
