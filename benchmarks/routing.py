"""Scores the ranker on each `*.jsonl.gz` history in a folder."""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, fields, replace
from pathlib import Path
from statistics import mean

from reviewers.routing.changes import Past
from reviewers.routing.learning import Weights
from reviewers.routing.ranker import Ranking
from reviewers.routing.reasons import backed
from reviewers.routing.replay import replay
from reviewers.routing.scoring import DEPTH, Figures
from reviewhub.cli.routing import read_history


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--git-only", action="store_true", help="never tell the ranker who reviewed")
    parser.add_argument("--with-reasons", action="store_true", help="keep only those whom a page would show")
    options = parser.parse_args()
    sets = histories(options.folder)
    choices = {"tells_reviews": not options.git_only, "with_reasons": options.with_reasons}
    report({name: score(pasts, Weights(), **choices) for name, pasts in sets.items()})


def histories(folder: Path) -> dict[str, list[Past]]:
    paths = sorted(folder.glob("*.jsonl.gz"))
    return {path.name.removesuffix(".jsonl.gz"): read_history(str(path)).pasts for path in paths}


def score(
    pasts: Sequence[Past], weights: Weights, *, tells_reviews: bool = True, with_reasons: bool = False
) -> Figures:
    replayed = outcomes(pasts, weights, tells_reviews=tells_reviews)
    return Figures.of(
        [
            (backed(ranking, DEPTH) if with_reasons else ranking.people[:DEPTH], reviewers)
            for ranking, reviewers in replayed
        ]
    )


def outcomes(
    pasts: Sequence[Past], weights: Weights, *, tells_reviews: bool
) -> Iterator[tuple[Ranking, Sequence[int]]]:
    told = pasts if tells_reviews else [replace(past, reviewers=()) for past in pasts]
    for (_, ranking), past in zip(replay(told, weights), pasts, strict=True):
        yield ranking, past.reviewers


def report(by_set: Mapping[str, Figures]) -> None:
    rows = {name: astuple(figures) for name, figures in by_set.items()}
    rows["mean"] = tuple(map(mean, zip(*rows.values(), strict=True)))
    print(f"{'':14}", *(f"{field.name:>16}" for field in fields(Figures)))
    for name, (scored, *shares) in rows.items():
        print(f"{name:14} {scored:16,.0f}", *(f"{share:16.3f}" for share in shares))


if __name__ == "__main__":
    main()
