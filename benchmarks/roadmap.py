"""How often an inferred match is right: python -m benchmarks.roadmap CLONE [--list]

Each commit of the default branch is set against a roadmap made of its own title and those of its neighbours.
Its own item is sought with the title hidden, as the item would only quote it. The others are tried with the
title shown, which gives them more to match by mistake.
"""

import argparse
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from reviewhub.analysis.change import Change
from reviewhub.analysis.outline.reading import outline_of
from reviewhub.analysis.roadmap.aligning import Named, align
from reviewhub.analysis.roadmap.values import Item, Roadmap
from reviewhub.analysis.roadmap.work import Work
from reviewhub.git import history
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits

NEIGHBOURS = 10  # On each side: work of the same weeks, as on a real roadmap.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--skip", type=int, default=0, help="how many of the newest commits to pass over")
    parser.add_argument("--last", type=int, default=300, help="how many of the newest to try")
    parser.add_argument("--list", action="store_true", help="print each match with another's item")
    options = parser.parse_args()
    repo, limits = Repo(options.clone), Limits()
    commits = [
        commit
        for commit in history.log(repo, f"--skip={options.skip}", "HEAD", limit=options.last)
        if commit.parents
    ]
    titles = [
        " ".join(re.sub(r"\[[^]]*\]:?|\(#\d+\)|^\w+(\(.*?\))?: ", "", each.subject).split())
        for each in commits
    ]

    tally: Counter[str] = Counter()
    for index, commit in enumerate(commits):
        change = Change.between(repo, commit.parents[0], commit.id, limits)
        files = {file.path: file.status for file in change.files}
        work = Work(files=files, outline=outline_of(change, limits))
        nearby = titles[max(0, index - NEIGHBOURS) : index + NEIGHBOURS + 1]
        others = [title for title in dict.fromkeys(nearby) if title != titles[index]]
        wrong = inferred(replace(work, title=commit.subject), others)
        tally.update(found=len(inferred(work, [titles[index]])), wrong=len(wrong), others=len(others))
        for item in wrong if options.list else ():
            print(f"{commit.id[:8]} {commit.subject}\n    {item.text}\n    {' '.join(item.evidence)}")
    print(f"Own item found from the code alone: {tally['found']} of {len(commits)}")
    print(f"Another's item matched: {tally['wrong']} of {tally['others']}")


def inferred(work: Work, texts: list[str]) -> list[Item]:
    issue = Named(Roadmap(reference=""), "".join(f"- [ ] {text}\n" for text in texts))
    return [item for item in align(work, [issue]).roadmaps[0].items if item.is_inferred]


if __name__ == "__main__":
    main()
