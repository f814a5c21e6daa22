"""Runs the turn rules on a pull request, and stores what they conclude."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviewhub.analysis.fingerprints import digest
from reviewhub.jobs.pacing import with_gaps
from reviewhub.pulls import outcomes, work
from reviewhub.pulls.models import Notice, Pool, PullRequest, Repository, Stage, Stance, Stay, Stopwatch, Turn
from reviewhub.workflow import waking
from reviewhub.workflow.gathering import conventions_of, facts_of, team_of
from reviewhub.workflow.slack import hand_offs
from reviewhub.workflow.turns.decision import Outcome, decide
from reviewhub.workflow.turns.facts import Team

_ENDED = {Stage.MERGED, Stage.CLOSED}


def restage(pull: PullRequest, team: Team | None = None, *, is_quiet: bool = False) -> None:
    """Bring stage and turns up to date. The caller holds the row's lock.

    It is quiet when nothing happened to the pull request itself, so that Slack hears of no hand-off.
    """
    facts = facts_of(pull)
    team = team or team_of(pull.repository.roster)
    outcome = decide(facts, team, conventions_of(pull.repository), timezone.now())
    waking.end_snoozes(pull, facts)
    if (fingerprint := digest(repr(asdict(outcome)))) != pull.outcome_fingerprint:
        if pull.outcome_fingerprint and outcome.stage != pull.stage and _ENDED & {outcome.stage, pull.stage}:
            outcomes.follow_state(pull)
        hand_offs.follow(pull, outcome, is_quiet=is_quiet)
        _store_rows(pull, outcome)
        store_past(pull, outcome)
        _store_columns(pull, outcome, fingerprint)
        work.request_upkeep(pull)
        if pull.stage == Stage.NEEDS_REVIEWER:  # a draft that is now ready, say, or CI that has passed
            work.request_auto_assignment(pull.repository)


def restage_each(repository: Repository, pulls: QuerySet[PullRequest], *, is_quiet: bool = True) -> None:
    """One transaction each, so that no click waits for the whole list."""
    team = team_of(repository.roster)
    for pull_id in with_gaps(pulls.values_list("pk", flat=True)):
        with transaction.atomic():
            restage(PullRequest.objects.locked(pull_id), team, is_quiet=is_quiet)
            PullRequest.objects.filter(pk=pull_id).update(staged_epoch=repository.staging_epoch)


def store_past(pull: PullRequest, outcome: Outcome) -> None:
    if pull.outcome_fingerprint:
        for model in (Stay, Stopwatch):
            model.objects.filter(pull=pull).delete()
    owners = {"pull": pull, "repository": pull.repository}
    Stay.objects.bulk_create(Stay(**owners, **vars(days)) for days in outcome.days)
    Stopwatch.objects.bulk_create(Stopwatch(**owners, **vars(timing)) for timing in outcome.timings)


def _store_rows(pull: PullRequest, outcome: Outcome) -> None:
    if pull.outcome_fingerprint:
        for model in (Turn, Stance, Notice):
            model.objects.filter(pull=pull).delete()
    Turn.objects.bulk_create(
        Turn(
            pull=pull,
            person_id=None if isinstance(wait.who, Pool) else wait.who,
            pool=wait.who if isinstance(wait.who, Pool) else "",
            task=wait.task,
            reason=wait.reason,
            evidence_id=wait.evidence,
            since=wait.since,
            is_estimate=wait.is_estimate,
        )
        for wait in outcome.waits
    )
    Stance.objects.bulk_create(
        Stance(pull=pull, person_id=each.person, review_id=each.review_id, kind=each.kind, flags=each.flags)
        for each in outcome.positions
    )
    Notice.objects.bulk_create(
        Notice(pull=pull, person_id=item.person, text=item.text, evidence_id=item.evidence, at=item.at)
        for item in outcome.news
    )


def _store_columns(pull: PullRequest, outcome: Outcome, fingerprint: str) -> None:
    longest = min(outcome.waits, key=lambda wait: wait.since, default=None)
    columns = {
        "stage": outcome.stage,
        "waiting_since": longest.since if longest else None,
        "wait_is_estimate": bool(longest and longest.is_estimate),
        "urgency": outcome.urgency,
        "owed_since": outcome.owed_since,
        "owed_urgency": outcome.owed_urgency,
        "staleness": outcome.staleness,
        "ci": outcome.ci or "",
        "remarks": outcome.remarks,
        "uncovered_owners": [{"pattern": r.pattern, "names": r.names} for r in outcome.uncovered_owners],
        "first_response_at": outcome.first_response_at,
        "with_project_before": outcome.with_project_before,
        "with_project_since": outcome.with_project_since,
        "outcome_fingerprint": fingerprint,
        "concluded_at": timezone.now(),
    }
    for name, value in columns.items():
        setattr(pull, name, value)
    pull.save(update_fields=columns)
