"""Reads a repository's stored pull requests and commits as the history that routing learns from."""

from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import replace
from datetime import datetime

from django.conf import settings
from django.db.models import Exists, F, Min, OuterRef, Q

from reviewers.models import Person
from reviewers.routing.changes import Change, Past
from reviewhub.pulls.models import Commit, PullRequest, Repository, Review
from reviewhub.workflow.gathering import machine_handles

Reviews = dict[int, datetime]  # When each person first reviewed it.


def change_of(pull: PullRequest) -> Change:
    return Change(
        f"#{pull.number}", pull.created_at.timestamp(), pull.author_id, pull.title, pull.paths or ()
    )


def machines() -> set[int]:
    named = [Person.objects.with_handle(handle) for handle in machine_handles()]
    return set(Person.objects.filter(is_bot=True).union(*named).values_list("pk", flat=True))


def pasts_of(repository: Repository) -> list[Past]:
    """Oldest first. Unmerged work is no evidence for its author: anyone can open a pull request."""
    return sorted(_pasts(repository, machines()), key=lambda past: (past.change.at, past.change.id))


def _pasts(repository: Repository, bots: Set[int]) -> Iterator[Past]:
    reviews, trailers = _reviews(repository), _trailers(repository)
    pulls = {pull.number: pull for pull in _pulls(repository) if pull.paths}
    landed: dict[int, Commit] = {}
    for commit in repository.commits.order_by("-at", "pk")[: settings.HISTORY_COMMITS]:
        signed = dict.fromkeys(trailers[commit.pk], commit.at)
        pull = pulls.get(commit.pull_number or 0)
        if pull and pull.state == PullRequest.State.MERGED:
            landed[pull.number] = commit
            reviews[pull.number] = signed | reviews[pull.number]
        elif commit.paths:
            change = Change(commit.sha, commit.at.timestamp(), commit.author_id, commit.title, commit.paths)
            yield _past(change, commit.at, signed, bots)
    for number, pull in pulls.items():
        change, written_at = change_of(pull), None
        if repository.is_on_github and pull.state == PullRequest.State.MERGED:
            written_at = pull.closed_at or pull.updated_at
        elif number in landed:
            # A squash merge carries its author's main address, whatever their own commits used.
            change, written_at = replace(change, author=landed[number].author_id), landed[number].at
        yield _past(change, written_at, reviews[number], bots)


def _past(change: Change, written_at: datetime | None, reviews: Reviews, bots: Set[int]) -> Past:
    reviewers = sorted(reviews.keys() - bots - {change.author})
    return Past(
        change,
        written_at=written_at.timestamp() if written_at and change.author not in bots else None,
        reviewers=reviewers,
        reviewed_at=max((reviews[person].timestamp() for person in reviewers), default=0),
    )


def _pulls(repository: Repository) -> Iterator[PullRequest]:
    is_reviewed = Q(Exists(Review.objects.filter(pull=OuterRef("pk"))))
    is_landed = Q(state=PullRequest.State.MERGED) if repository.is_on_github else is_reviewed
    columns = (
        "repository",
        "number",
        "title",
        "author",
        "state",
        "paths",
        "created_at",
        "updated_at",
        "closed_at",
    )
    pulls = repository.pulls.filter(is_reviewed | is_landed, paths__isnull=False).only(*columns)
    return iter(pulls.order_by("-updated_at")[: settings.HISTORY_COMMITS])


def _reviews(repository: Repository) -> dict[int, Reviews]:
    """By the pull request's number."""
    rows = Review.objects.filter(pull__repository=repository, reviewer__isnull=False)
    rows = rows.exclude(reviewer=F("pull__author")).order_by()
    if repository.is_on_github:  # A remark years later would date the whole review to today.
        rows = rows.filter(Q(pull__closed_at=None) | Q(at__lte=F("pull__closed_at")))
    reviews: dict[int, Reviews] = defaultdict(dict)
    for number, person, at in rows.values_list("pull__number", "reviewer").annotate(first=Min("at")):
        reviews[number][person] = at
    return reviews


def _trailers(repository: Repository) -> dict[int, list[int]]:
    rows = Commit.reviewers.through.objects.filter(commit__repository=repository)
    people = defaultdict(list)
    for commit, person in rows.values_list("commit", "person"):
        people[commit].append(person)
    return people
