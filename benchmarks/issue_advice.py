"""Advises on real issues: lists the likely duplicates, scores suggested labels, and times one new issue."""

import argparse
import json
import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils.timezone import now

from benchmarks import quota, stand_in
from reviewhub.git.text import storable

HIDDEN_EVERY = 5  # Of so many issues, one is stored without its labels.
TIMED = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files", type=Path, nargs="+", help="as `gh issue list --json number,title,body,labels`"
    )
    parser.add_argument(
        "--among", type=int, help="only time new issues among this many, repeating those given"
    )
    options = parser.parse_args()
    by_number = {issue["number"]: issue for file in options.files for issue in json.loads(file.read_bytes())}
    issues = [by_number[number] for number in sorted(by_number)]
    with tempfile.TemporaryDirectory() as folder, stand_in.serving(Path(folder, "github")) as site:
        quota.set_up(site, Path(folder, "data"))
        repository = stand_in.support("stored").StoredRepository().repository
        repository.refresh_from_db()
        if options.among:
            _time(repository, issues, options.among)
        else:
            _score(repository, issues)


def _score(repository: Any, issues: list[Any]) -> None:
    from reviewhub.pulls.models import LabelSuggestion, LikelyOriginal

    hidden = {issue["number"]: set(_labels(issue)) for issue in issues[::HIDDEN_EVERY]}
    for issue in issues:
        _store(repository, issue["number"], issue, has_labels=issue["number"] not in hidden)
    stand_in.support("jobs").run_jobs()
    pairs = LikelyOriginal.objects.select_related("issue", "original").order_by("issue__number", "pk")
    for pair in pairs:
        print(f"{pair.issue} {pair.issue.title}\n{pair.original} {pair.original.title}\n  {pair.reason}\n")
    print(f"{len(pairs)} pairs among {len(issues)} issues")

    # An issue that nobody labelled does not say what is right.
    judged = {number: labels for number, labels in hidden.items() if labels}
    suggested = LabelSuggestion.objects.filter(issue__number__in=judged)
    for source in ("title has the tag", "similar issues"):
        rows = suggested.filter(reason__contains=source).values_list("issue__number", "label__name")
        right = sum(name in judged[number] for number, name in rows)
        print(f"Labels by “{source}”: {right} of {len(rows)} are borne, on {len(judged)} issues")


def _time(repository: Any, issues: list[Any], count: int) -> None:
    from reviewhub.pipeline.issue_advice import advise_on_issues
    from reviewhub.pulls import issue_index

    # Closed ones are searched like open ones, but wait for no advice of their own.
    facts = {"state": "closed", "created_at": now(), "updated_at": now(), "needs_indexing": False}
    with transaction.atomic():
        for number, issue in enumerate(islice(cycle(issues[:-TIMED]), count), 1):
            issue_index.put(repository.issues.create(number=number, **_text(issue), **facts))
    seconds = []
    for number, issue in enumerate(issues[-TIMED:], count + 1):
        start = time.process_time()
        _store(repository, number, issue)
        advise_on_issues(repository.pk)
        seconds.append(time.process_time() - start)
    advised = repository.issues.exclude(advised_at=None).count()
    print(f"{advised} new issues among {count}, each stored, indexed and advised. CPU seconds:")
    print(f"  median {statistics.median(seconds):.2f}, slowest {max(seconds):.2f}")


def _store(repository: Any, number: int, issue: Any, *, has_labels: bool = True) -> None:
    from reviewhub.pulls.issues import store_issue

    text = _text(issue)
    store_issue(repository, number, text["title"], text["body"], labels=_labels(issue) if has_labels else ())


def _text(issue: Any) -> dict[str, str]:
    return {part: storable(issue[part] or "") for part in ("title", "body")}


def _labels(issue: Any) -> list[str]:
    return [label if isinstance(label, str) else label["name"] for label in issue["labels"]]


if __name__ == "__main__":
    main()
