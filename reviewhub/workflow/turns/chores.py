"""What must be done whatever the stage: CI, rebasing, code owners, and in the end the merge."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from reviewers.models import Role
from reviewhub.analysis.wording import in_words, some
from reviewhub.pulls.models import CheckRun, Ci, Pool, PullRequest, Review, Task
from reviewhub.workflow.turns.facts import OwnerRule
from reviewhub.workflow.turns.moments import Moment
from reviewhub.workflow.turns.situation import Situation, Wait
from reviewhub.workflow.turns.stages import flagged
from reviewhub.workflow.turns.stand_ins import or_pool


def with_chores(case: Situation, waits: Sequence[Wait]) -> list[Wait]:
    """Chores add to a turn, but a real failure takes it from everyone else."""
    own = list(_authors_chores(case))
    is_red = any(failure.end is None for failure in case.checks.failures)
    is_hidden = is_red or (case.conventions.conflicts_hide and case.facts.has_conflict)
    return own if is_hidden else [*waits, *own]


def turn_when_approved(case: Situation) -> list[Wait]:
    approvals = case.current_approvals(are_final=True)
    approved, facts = approvals[0].given, case.facts
    waits = [*_owners_waits(case, approved)]

    def for_approvers(task: Task, reason: str) -> list[Wait]:
        return or_pool(case, [case.wait(approval.person, task, reason, approved) for approval in approvals])

    if case.checks.state == Ci.NOT_RUN:
        may_start = case.authors_role or case.conventions.ci_label in case.timeline.labels
        reason = "Approved, but CI has not run on this head"
        since = max([approved, *map(Moment.of, case.timeline.pushes[-1:])])
        own = [case.author_wait(Task.START_CI, reason, since)]
        waits += own if may_start else for_approvers(Task.START_CI, reason)
    elif case.checks.state == Ci.NEEDS_PERMISSION:
        waits += for_approvers(Task.START_CI, "Approved, but CI needs a maintainer's permission")
    elif obstacle := _ci_obstacle(case):
        waits += for_approvers(Task.UNBLOCK, obstacle)
    if facts.merges_itself and facts.github_gate in (PullRequest.Gate.BLOCKED, PullRequest.Gate.WAITING):
        waits += for_approvers(Task.UNBLOCK, "Approved, but GitHub's rule on reviews holds up the auto-merge")
    if waits or facts.has_conflict or facts.merges_itself or case.checks.state == Ci.RUNNING:
        return waits
    if unknown := _unknown(case):
        return for_approvers(Task.UNBLOCK, f"Approved, but {unknown}")
    reason = flagged("Approved, and ready to merge", approvals)
    if case.authors_role == Role.COMMITTER:
        return [case.author_wait(Task.MERGE, reason, approved)]
    return for_approvers(Task.MERGE, reason)


def confirmations(case: Situation) -> Iterator[Wait]:
    """GitHub may dismiss an approval at any push. That stands, but if nothing changed we ask anew."""
    for person, review in sorted(case.talk.verdicts.items()):
        dismissal = review.dismissal
        is_approval = person in case.talk.roles and review.original_verdict == Review.Verdict.APPROVE
        if not (is_approval and dismissal and dismissal.is_by_push) or case.timeline.is_comparing:
            continue
        if case.timeline.compare(review.head, case.facts.head).keeps_approval:
            reason = "GitHub dismissed the approval, although the diff is unchanged"
            yield case.wait(person, Task.CONFIRM, reason, replace(Moment.of(review), at=dismissal.at))


def uncovered_owners(case: Situation) -> list[OwnerRule]:
    """Who is in a team is not known, so any final approval stands for one."""
    approvers = {
        person
        for person, review in case.talk.verdicts.items()
        if person not in case.talk.roles
        and review.verdict == Review.Verdict.APPROVE
        and case.timeline.compare(review.head, case.facts.head).keeps_approval
    }
    approvers |= {approval.person for approval in case.talk.approvals if not approval.outdated}
    has_final = bool(case.current_approvals(are_final=True))
    return [
        rule
        for rule in case.facts.code_owners
        if approvers.isdisjoint(rule.people)
        and (not has_final if rule.names_a_team else set(rule.people) - {case.facts.author})
    ]


def names_of(runs: Sequence[CheckRun]) -> str:
    return _listed(sorted(run.name for run in runs))


def _listed(names: Sequence[str], most: int = 3) -> str:
    return in_words(some(names, most))


def _authors_chores(case: Situation) -> Iterator[Wait]:
    if failed := case.checks.failed:
        since = Moment(min(run.ended_at or run.started_at for run in failed))
        yield case.author_wait(Task.FIX_CI, f"CI failed: {names_of(failed)}", since)
    if case.facts.has_conflict:
        since = Moment(case.facts.conflict_seen_at or case.facts.created_at)
        yield case.author_wait(Task.REBASE, "It conflicts with its base branch", since)


def _owners_waits(case: Situation, approved: Moment) -> Iterator[Wait]:
    if not case.conventions.needs_code_owners:
        return
    patterns: dict[int | Pool, list[str]] = {}
    for rule in uncovered_owners(case):
        owners: Sequence[int | Pool] = sorted(case.talk.roles.keys() & set(rule.people))
        for who in owners or [Pool.COMMITTERS]:
            patterns.setdefault(who, []).append(rule.pattern)
    for who, owned in patterns.items():
        yield case.wait(who, Task.REVIEW_AS_OWNER, f"No owner of {_listed(owned)} has approved", approved)


def _ci_obstacle(case: Situation) -> str | None:
    checks, hours = case.checks, case.conventions.ci_timeout_hours
    if checks.state == Ci.FAILED_ON_BASE:
        return f"Approved, but red here and on the base branch: {names_of(checks.failed_on_base)}"
    if checks.state == Ci.FAILED:
        return f"Approved, but CI failed: {names_of(checks.failed)}"
    stuck = [run for run in checks.running if case.now - run.started_at >= timedelta(hours=hours)]
    return f"Approved, but still running after {hours} hours: {names_of(stuck)}" if stuck else None


def _unknown(case: Situation) -> str | None:
    if case.timeline.is_comparing:
        return "a new push is being compared with the approved code"
    if case.facts.has_ci and case.checks.state is None:
        return "the state of CI is not known yet"
    return "it is not known yet whether it merges cleanly" if case.facts.has_conflict is None else None
