"""Stores what became of made-up findings, spread over a repository's pull requests."""

from datetime import timedelta
from itertools import islice
from random import Random

from django.db import transaction
from django.utils import timezone

from reviewhub.analysis.report import FindingSource
from reviewhub.analysis.rules import RULES
from reviewhub.pulls.models import Fate, FindingOutcome, PullRequest, Repository

TOOL_RULES = 60
BATCH = 5_000

_UNSETTLED: dict[str, Fate] = {
    PullRequest.State.OPEN: Fate.OPEN,
    PullRequest.State.MERGED: Fate.MERGED,
    PullRequest.State.CLOSED: Fate.ENDED,
}


@transaction.atomic
def add_findings(repository: Repository, count: int) -> None:
    """A few rules find most of them."""
    random, now = Random(0), timezone.now()
    pulls = list(repository.pulls.values_list("pk", "state"))
    rules = [*RULES, *(f"lint:R{number}" for number in range(TOOL_RULES))]
    weights = [1 / rank for rank in range(1, len(rules) + 1)]
    drawn = zip(random.choices(pulls, k=count), random.choices(rules, weights, k=count), strict=True)
    outcomes = (
        FindingOutcome(
            repository=repository,
            pull_id=pull,
            fingerprint=f"{number:064x}",
            source=FindingSource.RULE if rule in RULES else FindingSource.TOOL,
            rule=rule,
            title="A finding with a title of the usual length",
            fate=random.choice([Fate.FIXED, Fate.DISMISSED, _UNSETTLED[state]]),
            at=now - timedelta(days=random.uniform(0, 364)),
        )
        for number, ((pull, state), rule) in enumerate(drawn)
    )
    while batch := list(islice(outcomes, BATCH)):
        FindingOutcome.objects.bulk_create(batch)
