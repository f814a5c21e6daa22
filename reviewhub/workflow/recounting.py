"""Counts closed pull requests again when people join the roster.

A first sync usually comes before the roster does, and would leave its history without one response.
Nothing is recounted when somebody leaves: what they did was the project's work at the time.
"""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from reviewhub.jobs.pacing import with_gaps
from reviewhub.pulls import work
from reviewhub.pulls.models import Event, PullRequest, Repository, Review
from reviewhub.workflow.gathering import conventions_of, facts_of, team_of
from reviewhub.workflow.staging import store_past
from reviewhub.workflow.turns.decision import decide

BATCH = 100


@transaction.atomic
def note_newcomers(repository: Repository) -> None:
    newcomers = team_of(repository.roster).roles.keys() - set(repository.recounted_for)
    if not newcomers:
        return
    reviewed = Review.objects.filter(reviewer__in=newcomers).values("pull")
    acted_on = Event.objects.filter(repository=repository, actor__in=newcomers).values("pull")
    closed = repository.pulls.exclude(state=PullRequest.State.OPEN)
    if closed.filter(Q(pk__in=reviewed) | Q(pk__in=acted_on)).update(awaits_recount=True):
        work.request_recount(repository)
    repository.recounted_for = sorted({*repository.recounted_for, *newcomers})
    repository.save(update_fields=["recounted_for"])


def recount_some(repository: Repository) -> bool:
    """The latest first. True if any is left."""
    team, conventions = team_of(repository.roster), conventions_of(repository)
    waiting = repository.pulls.filter(awaits_recount=True)
    for pull_id in with_gaps(waiting.order_by("-closed_at").values_list("pk", flat=True)[:BATCH]):
        with transaction.atomic():
            pull = PullRequest.objects.locked(pull_id)
            outcome = decide(facts_of(pull), team, conventions, timezone.now())
            store_past(pull, outcome)
            pull.first_response_at, pull.awaits_recount = outcome.first_response_at, False
            pull.save(update_fields=["first_response_at", "awaits_recount"])
    return waiting.exists()
