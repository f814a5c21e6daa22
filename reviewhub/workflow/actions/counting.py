"""What an admin decides about the counts: the thresholds, and how far back to read."""

from dataclasses import asdict, astuple
from datetime import UTC, date, datetime, time

from django.db import transaction

from reviewers.models import Person, Thresholds
from reviewers.rule_of_thumb import Rule
from reviewhub.pulls import work
from reviewhub.pulls.models import Event, Repository, SyncState
from reviewhub.workflow.actions import rosters
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, forbid

THE_START = date(1970, 1, 1)  # Of git's clock.


@transaction.atomic
def set_rule(repository: Repository, *, actor: Person, rule: Rule) -> None:
    roster = rosters.begin(repository, actor)
    if not all(1 <= number <= Thresholds.LARGEST for number in astuple(rule)):
        raise Invalid(f"Each threshold is a number from 1 to {Thresholds.LARGEST:,}.")
    if rule.reviewed_alone < rule.reviewed:
        raise Invalid("Reviews alone cannot take fewer than reviews with merged pull requests do.")
    if rule != (former := Thresholds.rule_of(roster)):
        Thresholds.objects.update_or_create(roster=roster, defaults=asdict(rule))
        rosters.log(repository, actor, f"Rule of thumb: {former} → {rule}")


@transaction.atomic
def read_further(repository: Repository, *, actor: Person, since: date = THE_START) -> None:
    """Have the passes that follow read closed pull requests back to that day."""
    sync = _begin(repository, actor)
    wanted = datetime.combine(max(since, THE_START), time.min, UTC)
    if not (sync.has_older_pulls and sync.history_since):
        raise Invalid(f"There is nothing older to read in {repository} now.")
    if wanted > sync.history_since:
        raise Invalid(f"It is read that far already. Choose {sync.history_since:%Y-%m-%d} or earlier.")
    _want(sync, actor, wanted, f"Read history back to {since if since > THE_START else 'the start'}")
    work.request_sync(sync.repository)


@transaction.atomic
def stop_reading(repository: Repository, *, actor: Person) -> None:
    """What has been read stays, and a later request goes on from there."""
    sync = _begin(repository, actor)
    if sync.owes_history:
        _want(sync, actor, None, "Stopped reading history further back")


def _begin(repository: Repository, actor: Person) -> SyncState:
    forbid(Policy.of(actor, repository).why_not_change_settings())
    return Repository.objects.locked(repository.pk).sync


def _want(sync: SyncState, actor: Person, since: datetime | None, what: str) -> None:
    """Kept on the repository, because a running pass saves its own state whole."""
    repository = sync.repository
    if since != repository.history_wanted_since:
        repository.history_wanted_since = since
        repository.save(update_fields=["history_wanted_since"])
        rosters.record(repository, Event.Kind.SETTINGS_CHANGED, actor, what)
