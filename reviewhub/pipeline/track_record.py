"""Replays a repository's past, which both teaches the ranker and shows how it would have done."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from reviewers.areas import Subject
from reviewers.routing import baselines
from reviewers.routing.changes import Change, Past
from reviewers.routing.claims import Claim
from reviewers.routing.learning import Weights
from reviewers.routing.reasons import backed
from reviewers.routing.replay import replay
from reviewers.routing.scoring import DEPTH, Figures, warm_up
from reviewhub.pipeline.evidence import Evidence
from reviewhub.pipeline.pasts import pasts_of
from reviewhub.pulls import work
from reviewhub.pulls.models import Commit, Repository, Review, TrackRecord

Method = TrackRecord.Method

LONGEST_REST = timedelta(days=1)
GROWTH_WORTH_A_REPLAY = 0.02
EXAMPLES = 10


def request_if_due(repository: Repository) -> None:
    reviews = _count_reviews(repository)
    record = TrackRecord.objects.filter(repository=repository).only("reviews", "replayed_at").first()
    is_old = record is not None and timezone.now() - record.replayed_at > LONGEST_REST
    before = record.reviews if record else 0
    if is_old or abs(reviews - before) > before * GROWTH_WORTH_A_REPLAY:
        work.request_replay(repository)


@work.REPLAY.handles
def replay_repository(repository_id: int) -> None:
    repository = Repository.objects.select_related("roster").get(pk=repository_id)
    reviews, pasts = _count_reviews(repository), pasts_of(repository)
    reviewed, weights = [past for past in pasts if past.reviewers], Weights()
    rankings = _rankings(repository, pasts, weights) if reviewed else {}
    truths = [past.reviewers for past in reviewed]
    first = reviewed[warm_up(len(reviewed))] if reviewed else None
    latest = list(zip(reviewed, rankings.get(Method.RANKER, ()), strict=True))[-EXAMPLES:]
    TrackRecord.objects.update_or_create(
        repository=repository,
        defaults={
            "reviews": reviews,
            "replayed_at": timezone.now(),
            "weights": weights.by_name(),
            "scored_from": datetime.fromtimestamp(first.change.at, UTC) if first else None,
            "figures": {
                method: asdict(Figures.of(list(zip(ranked, truths, strict=True))))
                for method, ranked in rankings.items()
            },
            "examples": [
                {
                    "id": past.change.id,
                    "title": past.change.title,
                    "picks": picks[:3],
                    "reviewers": past.reviewers,
                }
                for past, picks in reversed(latest)
            ],
        },
    )


def _rankings(
    repository: Repository, pasts: Sequence[Past], weights: Weights
) -> dict[Method, list[list[int]]]:
    """Of each reviewed change. The areas and CODEOWNERS are today's: their own past is not kept."""
    people = {person for past in pasts for person in (*past.reviewers, past.change.author) if person}
    evidence, branch = Evidence(repository, experienced=people), repository.default_branch

    def claims_on(change: Change) -> list[Claim]:
        matches = evidence.matcher.match(Subject(change.title, change.paths))
        return evidence.claims(evidence.topics(matches, ()), change.paths, branch)

    def owners_of(change: Change) -> list[int]:
        owners = baselines.code_owners(change.paths, evidence.code_owners(branch), evidence.owners_by_name)
        return [person for person in owners if person != change.author]

    replayed = replay(pasts, weights, claims_on=claims_on, skips=lambda past: not past.reviewers)
    rankings = {
        Method.RANKER: [backed(ranking, DEPTH) for _, ranking in replayed],
        Method.BUSIEST: [people[:DEPTH] for past, people in baselines.busiest(pasts) if past.reviewers],
    }
    if evidence.code_owners(branch).owners():
        rankings[Method.CODE_OWNERS] = [owners_of(past.change) for past in pasts if past.reviewers]
    return rankings


def _count_reviews(repository: Repository) -> int:
    given = Review.objects.filter(pull__repository=repository, pull__paths__isnull=False)
    return given.count() + Commit.reviewers.through.objects.filter(commit__repository=repository).count()
