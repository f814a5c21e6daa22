"""Who reviewed a made-up pull request, and when."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from random import Random

from django.utils import timezone

from reviewhub.pulls.models import PullRequest, Review
from reviewhub.workflow.turns.facts import Facts, ReviewFact

State, Verdict = PullRequest.State, Review.Verdict


@dataclass(frozen=True)
class Cast:
    """By id."""

    reviewers: Sequence[int]
    committers: Sequence[int]
    authors: Sequence[int]


def story(random: Random, cast: Cast, head: str, *, is_open: bool) -> Facts:
    """Up to three rounds and two approvals, a day or so apart. An open one stops part of the way."""
    reviewer, committer, author = map(random.choice, (cast.reviewers, cast.committers, cast.authors))
    steps = [(reviewer, Verdict.REQUEST_CHANGES), (author, Verdict.COMMENT)] * random.randrange(3)
    steps += [(reviewer, Verdict.APPROVE)]
    steps += [(committer, Verdict.COMMENT), (author, Verdict.COMMENT)] * (random.random() < 0.3)
    steps += [(committer, Verdict.APPROVE)]
    state = State.OPEN if is_open else State.MERGED if random.random() < 0.8 else State.CLOSED
    steps = steps if state == State.MERGED else steps[: random.randrange(len(steps) + 1)]
    pauses = [timedelta(hours=min(random.lognormvariate(2.5, 1.5), 720)) for _ in range(len(steps) + 1)]
    at = opened = timezone.now() - sum(pauses, timedelta(days=random.uniform(0, 90 if is_open else 364)))
    reviews = []
    for (person, verdict), pause in zip(steps, pauses, strict=False):
        at += pause
        reviews.append(ReviewFact(person, verdict, at, head, has_content=True))
    is_draft = is_open and random.random() < 0.15
    closed_at = None if is_open else at + pauses[-1]
    return Facts(author, head, opened, state=state, closed_at=closed_at, is_draft=is_draft, reviews=reviews)
