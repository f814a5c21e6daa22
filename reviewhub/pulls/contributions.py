"""What people have had merged, and have reviewed, in all the repositories that share a roster."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from reviewers.models import Person, Roster
from reviewhub.pulls.models import Commit, PullRequest, Repository, Review

State = PullRequest.State


@dataclass(frozen=True)
class Contribution:
    repository_id: int
    repository: str
    number: int
    at: datetime
    title: str = ""  # Empty if only a commit tells of it.
    state: str = State.MERGED
    why_not_counted: str = ""

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"


@dataclass(frozen=True)
class Record:
    """One person's pull requests, the latest first."""

    merged: list[Contribution]
    reviewed: list[Contribution]
    uncounted: list[Contribution]


def merged_counts(roster: Roster) -> Counter[int]:
    """By person id."""
    counts = Counter(dict(_merged(roster).values_list("author").annotate(Count("pk"))))
    named = _named_by_commits(roster).values_list("author", "repository")
    for author, _, count in named.annotate(Count("pull_number", distinct=True)):
        counts[author] += count
    return counts


def reviewed_counts(roster: Roster) -> Counter[int]:
    """By person id."""
    reviews = _counted_reviews(roster).values_list("reviewer")
    return Counter(dict(reviews.annotate(Count("pull", distinct=True))))


def has_any(person: Person, roster: Roster) -> bool:
    """Whether it counts or not."""
    return (
        person.pulls.filter(repository__roster=roster).exists()
        or person.reviews.filter(pull__repository__roster=roster).exists()
        or Commit.objects.filter(author=person, repository__roster=roster).exists()
    )


def record_of(person: Person, roster: Roster) -> Record:
    return Record(*map(_latest_first, (_merged_by(person, roster), *_reviewed_by(person, roster))))


def _merged_by(person: Person, roster: Roster) -> list[Contribution]:
    pulls = _merged(roster).filter(author=person).annotate(at=Coalesce("closed_at", "updated_at"))
    commits = _named_by_commits(roster).filter(author=person)
    rows = [
        *pulls.values_list("repository", "repository__full_name", "number", "at", "title"),
        *commits.values_list("repository", "repository__full_name", "pull_number").annotate(Max("at")),
    ]
    return [Contribution(*row) for row in rows]


def _reviewed_by(person: Person, roster: Roster) -> tuple[list[Contribution], list[Contribution]]:
    """Those that count, and those that do not."""
    counted = set(_counted_reviews(roster).filter(reviewer=person).values_list("pull", flat=True))
    pulls = PullRequest.objects.filter(repository__roster=roster, reviews__reviewer=person)
    rows = pulls.values("pk", "author", "repository", "repository__full_name", "number", "title", "state")
    reviewed, uncounted = [], []
    for row in rows.annotate(at=Max("reviews__at"), said=Count("pk", filter=Q(reviews__is_substantive=True))):
        pull = Contribution(
            row["repository"],
            row["repository__full_name"],
            row["number"],
            row["at"],
            row["title"],
            row["state"],
        )
        if row["pk"] in counted:
            reviewed.append(pull)
        else:
            why = _why_not_counted(is_own=row["author"] == person.pk, has_substance=row["said"] > 0)
            uncounted.append(replace(pull, why_not_counted=why))
    return reviewed, uncounted


def _why_not_counted(*, is_own: bool, has_substance: bool) -> str:
    if is_own:
        return "The reviewer’s own pull request"
    return "Still open: it counts once merged or closed" if has_substance else "No substantive remark"


def _latest_first(contributions: list[Contribution]) -> list[Contribution]:
    return sorted(contributions, key=lambda each: (each.at, each.number), reverse=True)


def _merged(roster: Roster) -> QuerySet[PullRequest]:
    return PullRequest.objects.filter(repository__roster=roster, state=State.MERGED, author__isnull=False)


def _counted_reviews(roster: Roster) -> QuerySet[Review]:
    return Review.objects.filter(
        Q(pull__author=None) | ~Q(pull__author=F("reviewer")),
        pull__repository__roster=roster,
        pull__state__in=[State.MERGED, State.CLOSED],
        reviewer__isnull=False,
        is_substantive=True,
    )


def _named_by_commits(roster: Roster) -> QuerySet[Commit]:
    """A git source may have no ref for a pull request that a subject such as "Fix it (#12)" tells of."""
    from_git = roster.repositories.filter(source=Repository.Source.GIT)
    stored = PullRequest.objects.filter(repository__in=from_git)
    # A branch's number is ours, and says nothing of the numbers in subjects.
    same_number = stored.filter(
        repository=OuterRef("repository"), number=OuterRef("pull_number"), head_branch=""
    )
    commits = Commit.objects.filter(~Exists(same_number), repository__in=from_git, pull_number__isnull=False)
    return commits.exclude(sha__in=stored.values("merge_commit"))
