"""Gives open pull requests their areas and suggested reviewers."""

import time
from collections import defaultdict
from dataclasses import asdict

from django.db import IntegrityError, transaction

from reviewers import availability
from reviewers.advice import Advisor
from reviewers.routing.history import History
from reviewers.routing.learning import Weights
from reviewers.routing.ranker import Ranker
from reviewhub.jobs.kinds import RunAgain
from reviewhub.jobs.pacing import with_gaps
from reviewhub.pipeline import track_record
from reviewhub.pipeline.aliases import Aliases
from reviewhub.pipeline.evidence import Evidence
from reviewhub.pipeline.pasts import change_of, pasts_of
from reviewhub.pulls import unclaimed, work
from reviewhub.pulls.areas import place
from reviewhub.pulls.coverage import review_load
from reviewhub.pulls.models import Analysis, PullRequest, Repository, Stage, Suggestion, TrackRecord
from reviewhub.workflow.staging import restage

BATCH = 500


@work.ROUTE.handles
def route(repository_id: int) -> None:
    repository = Repository.objects.select_related("roster").get(pk=repository_id)
    track_record.request_if_due(repository)
    stale = (
        repository.pulls.open()
        .exclude(routed_epoch=repository.routing_epoch)
        .exclude(paths__isnull=True, analysis=Analysis.PENDING)
    )
    ids = list(stale.order_by("routed_epoch", "-updated_at").values_list("pk", flat=True)[:BATCH])
    if not ids:
        return
    router = Router(repository)
    try:
        for pull_id in with_gaps(ids):
            _route_one(pull_id, router, repository.routing_epoch)
    except IntegrityError:
        if Repository.objects.filter(pk=repository_id, routing_epoch=repository.routing_epoch).exists():
            raise
        raise RunAgain from None  # A person or an area that the router knew has been merged away.
    work.request_auto_assignment(repository)
    if len(ids) == BATCH:
        raise RunAgain


@transaction.atomic
def _route_one(pull_id: int, router: "Router", epoch: int) -> None:
    pull = PullRequest.objects.locked(pull_id)
    before = _bearing_on_turns(pull)
    router.route(pull)
    pull.routed_epoch = epoch
    pull.save(update_fields=["routed_epoch", "code_owners"])
    if _bearing_on_turns(pull) != before:
        restage(pull)


@work.FOLLOW_LOAD.handles
def follow_load(person_id: int) -> None:
    """Only where they are in the running for a look that is wanted. The hourly pass does the rest."""
    wanting = PullRequest.objects.filter(
        stage__in=[Stage.NEEDS_REVIEWER, Stage.READY_FOR_COMMITTER], suggestions__person=person_id
    )
    for repository in Repository.objects.filter(pk__in=wanting.values("repository")):
        work.request_rerouting(repository, wanting.filter(repository=repository))


def _bearing_on_turns(pull: PullRequest) -> object:
    return set(pull.areas.values_list("area", flat=True)), pull.code_owners


def ranker_of(repository: Repository) -> Ranker:
    learned = TrackRecord.objects.filter(repository=repository).values_list("weights", flat=True).first()
    return Ranker(History.of(pasts_of(repository)), Weights(learned))


class Router:
    """Reads the history and the roster once, for many pull requests."""

    def __init__(self, repository: Repository) -> None:
        roster, self._ranker = repository.roster, ranker_of(repository)
        self._evidence = Evidence(repository, experienced=self._ranker.history.people)
        self._aliases = Aliases(repository)
        self._released: dict[int, set[int]] = defaultdict(set)
        for pull, person in unclaimed.releases().filter(repository=repository).values_list("pull", "person"):
            self._released[pull].add(person)
        self._load = review_load(roster)
        members = availability.of(roster, self._load)
        self._advisor = Advisor(members, self._evidence.barred, has_roster=not roster.is_provisional)

    def route(self, pull: PullRequest) -> None:
        evidence, change = self._evidence, change_of(pull)
        topics = evidence.topics(place(pull, evidence.matcher), change.paths)
        claims = evidence.claims(topics, change.paths, pull.base_branch)
        ranking = self._ranker.rank(change, now=time.time(), load=self._load, claims=claims)
        authors, released = self._aliases.of(pull.author), self._released[pull.pk]
        picks = self._advisor.advise(ranking, topics, authors=authors, released=released)
        pull.code_owners = [asdict(rule) for rule in evidence.owner_rules(pull)]
        pull.suggestions.all().delete()
        Suggestion.objects.bulk_create(
            Suggestion(
                pull=pull,
                person_id=pick.person,
                standing=pick.standing,
                fit=pick.fit,
                reasons=pick.reasons,
                obstacle=pick.obstacle,
                areas=pick.areas,
            )
            for pick in picks
        )
