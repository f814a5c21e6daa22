"""Gives open pull requests their areas and suggested reviewers."""

from dataclasses import asdict

from django.db import transaction

from reviewers.areas import AreaMatcher
from reviewhub.jobs.kinds import RunAgain
from reviewhub.pipeline.evidence import Evidence
from reviewhub.pulls import work
from reviewhub.pulls.areas import place
from reviewhub.pulls.models import Analysis, PullRequest, Repository, Suggestion
from reviewhub.workflow.staging import restage

BATCH = 250


@work.ROUTE.handles
def route(repository_id: int) -> None:
    repository = Repository.objects.select_related("roster").get(pk=repository_id)
    stale = (
        repository.pulls.open()
        .exclude(routed_epoch=repository.routing_epoch)
        .exclude(paths__isnull=True, analysis=Analysis.PENDING)
    )
    ids = list(stale.order_by("routed_epoch", "-updated_at").values_list("pk", flat=True)[:BATCH])
    if not ids:
        return
    evidence = Evidence(repository)
    matcher = AreaMatcher(repository.roster.areas.all())
    for pull_id in ids:
        with transaction.atomic():
            pull = PullRequest.objects.locked(pull_id)
            before = _bearing_on_turns(pull)
            _route(pull, evidence, matcher)
            pull.routed_epoch = repository.routing_epoch
            pull.save(update_fields=["routed_epoch", "code_owners"])
            if _bearing_on_turns(pull) != before:
                restage(pull)
    work.request_auto_assignment(repository)
    if len(ids) == BATCH:
        raise RunAgain


def _bearing_on_turns(pull: PullRequest) -> object:
    return set(pull.areas.values_list("area", flat=True)), pull.code_owners


def _route(pull: PullRequest, evidence: Evidence, matcher: AreaMatcher) -> None:
    paths = pull.paths or []
    areas = place(pull, matcher)
    picks = evidence.ranker.rank(
        paths,
        areas=areas,
        code_owners=evidence.code_owners(pull),
        authors=evidence.identities_of(pull.author),
    )
    pull.code_owners = [asdict(rule) for rule in evidence.owner_rules(pull)]
    pull.suggestions.all().delete()
    Suggestion.objects.bulk_create(
        Suggestion(
            pull=pull, person_id=pick.person, standing=pick.standing, fit=pick.fit, reasons=pick.reasons
        )
        for pick in picks
    )
