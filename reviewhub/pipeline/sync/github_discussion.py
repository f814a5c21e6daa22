"""Stores a pull request's reviews and timeline. The caller holds its lock."""

from collections.abc import Mapping
from typing import Any

from django.db.models import F

from reviewers import substance
from reviewhub.clients.github.values import Discussion, RemoteEvent, RemoteReview
from reviewhub.pipeline.sync.github_people import People
from reviewhub.pulls.masking import Mask, masker_for
from reviewhub.pulls.models import Event, Origin, PullRequest, Review

Verdict = Review.Verdict


def save(pull: PullRequest, discussion: Discussion, people: People) -> None:
    texts = [text for event in discussion.events for text in (event.subject, event.text)]
    mask = masker_for(pull, [*texts, *(review.body for review in discussion.reviews)])
    reviews = {review.github_id: review for review in pull.reviews.select_related("reviewer")}
    givings = pull.events.filter(origin=Origin.HERE, actor=F("review__reviewer"))
    given_here = set(givings.exclude(kind=Event.Kind.REVIEW_DISMISSED).values_list("review", flat=True))
    events = []
    for remote in discussion.reviews:
        review = reviews.setdefault(remote.id, Review(pull=pull, github_id=remote.id, at=remote.at))
        is_new = review.pk is None
        # GitHub has only a rendering of what was said here, perhaps under another's name.
        facts = {} if review.pk in given_here else _content(review, remote, people, mask)
        if review.pk not in given_here or review.reviewer == people.get(remote.author):
            facts["counts_on_github"] = remote.counts
        _update(review, facts | _dismissal(review, remote, people))
        if is_new:
            said = {"actor": review.reviewer, "head": review.head, "at": review.at, "review": review}
            events.append(Event(github_id=remote.id, kind=Event.Kind.REVIEWED, **said))
    known = set(pull.events.values_list("github_id", flat=True))
    events += [_event(each, reviews, people, mask) for each in discussion.events if each.id not in known]
    for event in events:
        event.repository, event.pull, event.origin = pull.repository, pull, Origin.SOURCE
    Event.objects.bulk_create(events, ignore_conflicts=True)


def _content(review: Review, remote: RemoteReview, people: People, mask: Mask) -> dict[str, Any]:
    return {
        "reviewer": people.get(remote.author),
        "verdict": Verdict.DISMISSED if review.dismissed_at else remote.verdict,  # none is ever undone
        "body": mask(remote.body),
        "opens_thread": bool(remote.first_comments),
        "remarks_on_code": substance.remarks_on_code(remote.first_comments, remote.replies),
        "head": remote.head or review.head,  # GitHub may forget it after a force-push
    }


def _dismissal(review: Review, remote: RemoteReview, people: People) -> dict[str, Any]:
    """The first account of a dismissal stands, unless it named nobody and no cause."""
    dismissal = remote.dismissal
    if dismissal is None or review.dismissed_by_id or review.is_dismissed_by_push:
        return {}
    held = "" if review.verdict == Verdict.DISMISSED else review.verdict
    return {
        "verdict": Verdict.DISMISSED,
        "former_verdict": review.former_verdict or held or dismissal.former_verdict,
        "dismissed_at": dismissal.at or review.dismissed_at or max(review.pull.updated_at, review.at),
        "dismissed_by": people.get(dismissal.by),
        "is_dismissed_by_push": dismissal.is_by_push,
    }


def _update(review: Review, facts: Mapping[str, Any]) -> None:
    if review.pk is None or any(getattr(review, name) != value for name, value in facts.items()):
        for name, value in facts.items():
            setattr(review, name, value)
        review.save()


def _event(remote: RemoteEvent, reviews: Mapping[str, Review], people: People, mask: Mask) -> Event:
    review = reviews.get(remote.review_id) if remote.review_id else None
    return Event(
        github_id=remote.id,
        kind=remote.kind,
        at=remote.at,
        actor=people.get(remote.actor),
        person=review.reviewer if review else people.get(remote.person),
        review=review,
        subject=mask(remote.subject),
        text=mask(remote.text),
        head=remote.head,
    )
