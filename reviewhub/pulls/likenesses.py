"""Keeps the likeness of each pull request, and picks the few that one should be compared with."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from pydantic import TypeAdapter

from reviewhub.analysis.likeness.reading import keys_of
from reviewhub.analysis.likeness.values import Likeness, NamedIssue, Submission
from reviewhub.analysis.likeness.wording import is_umbrella
from reviewhub.pulls import work
from reviewhub.pulls.index import Index
from reviewhub.pulls.masking import mask_fields, masker_for
from reviewhub.pulls.models import (
    Analysis,
    IndexEntry,
    Issue,
    IssueLink,
    PullRequest,
    Relation,
    Revision,
    StoredLikeness,
)

MERGED_LATELY = timedelta(days=14)
MOST_CANDIDATES = 40  # From the index, and as many from each other source.
MOST_PER_KEY = 200

_INDEX = Index("likeness")
_LIKENESS = TypeAdapter(Likeness)
State = PullRequest.State


def comparable() -> QuerySet[PullRequest]:
    """Those that can newly turn out to be duplicates."""
    is_open = Q(state=State.OPEN) & ~Q(analysis=Analysis.FAILED)
    merged_lately = Q(state=State.MERGED, closed_at__gt=timezone.now() - MERGED_LATELY)
    return PullRequest.objects.filter(is_open | merged_lately)


def is_comparable(pull: PullRequest) -> bool:
    return comparable().filter(pk=pull.pk).exists()


def store_likeness(pull: PullRequest, revision: Revision, likeness: Likeness) -> None:
    """The caller holds the lock."""
    content = _LIKENESS.dump_python(likeness, mode="json", exclude_defaults=True)
    stored = StoredLikeness(pull=pull, revision=revision, content=content)
    mask_fields(stored, ["content"], masker_for(pull))
    stored.save()


def has_current_likeness(pull: PullRequest) -> bool:
    return StoredLikeness.objects.filter(pull=pull, revision=pull.revision_id).exists()


def enter(pull: PullRequest, likeness: Likeness) -> None:
    _INDEX.put(pull, {*keys_of(likeness), _key_of_whole(likeness)})


def forget(pull: PullRequest) -> None:
    _INDEX.put(pull, ())
    StoredLikeness.objects.filter(pull=pull).delete()


def candidates(pull: PullRequest, likeness: Likeness) -> set[int]:
    """By id. They are bounded in number, however many touch the same file or name the same issue."""
    sharing = _INDEX.holders(pull, keys_of(likeness), most_per_key=MOST_PER_KEY)
    holders = Counter(key for keys in sharing.values() for key in keys)
    # A key that few hold says more.
    likeliest = heapq.nsmallest(
        MOST_CANDIDATES, sharing, key=lambda other: (-sum(1 / holders[key] for key in sharing[other]), other)
    )
    # Of a flood of copies, each is tied to the first few, which makes them one group.
    copies = sorted(_INDEX.holders(pull, [_key_of_whole(likeness)]))[:MOST_CANDIDATES]
    found = {*likeliest, *(copies if likeness.fingerprint else ()), *_closing_its_issues(pull)}
    return set(comparable().filter(pk__in=found).values_list("pk", flat=True))


def submissions(pull_ids: Collection[int]) -> dict[int, Submission]:
    """Those of them that have a likeness."""
    issues = _issues_of(pull_ids)
    return {
        row.pk: Submission(
            number=row.pull.number,
            likeness=_LIKENESS.validate_python(row.content),
            title=row.pull.title,
            body=row.pull.body,
            author=str(row.pull.author_id or ""),
            base_branch=row.pull.base_branch,
            issues=tuple(issues[row.pk]),
            opened_at=row.pull.created_at,
            merged_at=row.pull.closed_at if row.pull.state == State.MERGED else None,
            merge_commit=row.pull.merge_commit,
        )
        for row in StoredLikeness.objects.filter(pull__in=pull_ids).select_related("pull")
    }


def follow_state(pull: PullRequest, *, was: str) -> None:
    """Most of what a first sync finds closed needs no job."""
    if pull.state != was and (is_comparable(pull) or StoredLikeness.objects.filter(pull=pull).exists()):
        work.request_duplicates(pull)


def request_judging(pulls: QuerySet[PullRequest]) -> None:
    """After a change to the issues that they name."""
    for pull in pulls.filter(likeness__isnull=False).select_related("repository"):
        work.request_duplicates(pull)


def follow_the_clock() -> None:
    """A merge grows old without any new fact. Its likeness stays while it may supersede an open one."""
    lapsed = StoredLikeness.objects.exclude(pull__in=comparable())
    IndexEntry.objects.filter(family=_INDEX.family, pull__in=lapsed.values("pull")).delete()
    standing = Relation.objects.standing().filter(kind=Relation.Kind.DUPLICATE)
    lapsed.exclude(Exists(standing.filter(Q(first=OuterRef("pk")) | Q(second=OuterRef("pk"))))).delete()


def _key_of_whole(likeness: Likeness) -> str:
    return f"whole {likeness.fingerprint}"


def _closing_its_issues(pull: PullRequest) -> list[int]:
    same = Q(pk__in=[])
    for link in pull.issue_links.shown().filter(closes=True):
        same |= Q(other_repository=link.other_repository, number=link.number)
    links = IssueLink.objects.filter(same, pull__repository=pull.repository_id, pull__likeness__isnull=False)
    first = links.filter(closes=True).exclude(pull=pull).order_by("pull")[:MOST_CANDIDATES]
    return list(first.values_list("pull", flat=True))


def _issues_of(pull_ids: Collection[int]) -> dict[int, list[NamedIssue]]:
    links = IssueLink.objects.shown().filter(pull__in=pull_ids)
    texts = Issue.objects.filter(pk__in=links.values("issue")).values_list("pk", "title", "body")
    umbrellas = {pk for pk, title, body in texts if is_umbrella(title, body)}
    issues = defaultdict(list)
    for link in links:
        issues[link.pull_id].append(NamedIssue(str(link.reference), link.closes, link.issue_id in umbrellas))
    return issues
