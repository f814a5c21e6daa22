"""What one person has lately reviewed and written."""

from collections.abc import Iterator
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from reviewers.areas import Subject
from reviewers.models import Person
from reviewers.proposals import PastChange
from reviewhub.pulls.models import Commit, PullRequest, Repository, Review

# These bound the work of a page, however long the history is.
MOST_OF_A_KIND = 100
MOST_FILES = 40  # A wider change says little about what someone knows.


class _Row(NamedTuple):
    repository: str
    name: str
    at: datetime
    subject: Subject
    stored_number: int | None


def of(person: Person, repositories: QuerySet[Repository], *, seen_from: Repository) -> list[PastChange]:
    """Their latest reviews, then their latest merged changes. A pull request and its commits count once."""
    pulls = PullRequest.objects.filter(repository__in=repositories)
    commits = Commit.objects.filter(repository__in=repositories)
    reviewed = pulls.filter(pk__in=Review.objects.filter(reviewer=person).values("pull"))
    reviews = _latest(
        reviewed.exclude(author=person), commits.filter(reviewers=person).exclude(author=person)
    )
    merged = pulls.filter(author=person, state=PullRequest.State.MERGED)
    own = _latest(merged, commits.filter(author=person))
    return [
        *(_change(row, seen_from, is_review=True) for row in reviews),
        *(_change(row, seen_from, is_review=False) for row in own),
    ]


def _latest(pulls: QuerySet[PullRequest], commits: QuerySet[Commit]) -> list[_Row]:
    rows: dict[tuple[str, str], _Row] = {}
    for row in (*_pull_rows(pulls), *_commit_rows(commits)):
        if len(row.subject.paths) <= MOST_FILES:
            rows.setdefault((row.repository, row.name), row)
    return sorted(rows.values(), key=attrgetter("at"), reverse=True)[:MOST_OF_A_KIND]


def _pull_rows(pulls: QuerySet[PullRequest]) -> Iterator[_Row]:
    columns = ("repository__full_name", "number", "updated_at", "title", "paths")
    latest = pulls.order_by("-updated_at").values_list(*columns)[:MOST_OF_A_KIND]
    for repository, number, at, title, paths in latest:
        yield _Row(repository, f"#{number}", at, Subject(title, paths or []), number)


def _commit_rows(commits: QuerySet[Commit]) -> Iterator[_Row]:
    pull = PullRequest.objects.filter(repository=OuterRef("repository"), number=OuterRef("pull_number"))
    columns = ("repository__full_name", "pull_number", "sha", "at", "paths", "has_pull")
    latest = commits.annotate(has_pull=Exists(pull)).order_by("-at").values_list(*columns)[:MOST_OF_A_KIND]
    for repository, number, sha, at, paths, has_pull in latest:
        name = f"#{number}" if number else f"@{sha[:8]}"
        yield _Row(repository, name, at, Subject("", paths), number if has_pull else None)


def _change(row: _Row, seen_from: Repository, *, is_review: bool) -> PastChange:
    """Named as GitHub would name it."""
    name = row.name.removeprefix("@") if row.repository == seen_from.full_name else row.repository + row.name
    url = reverse("pull", args=[row.repository, row.stored_number]) if row.stored_number else ""
    return PastChange(name, row.subject, is_review, url)
