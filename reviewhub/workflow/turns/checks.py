"""Reads the runs of a pull request's checks as one state, and as stretches of failure."""

from collections.abc import Iterator, Sequence, Set
from fnmatch import fnmatchcase
from functools import cached_property

from reviewhub.pulls.models import CheckRun, Ci, RunState
from reviewhub.workflow.turns.conversation import Conversation
from reviewhub.workflow.turns.moments import Moment, Stretch, earliest


class Checks:
    def __init__(self, talk: Conversation) -> None:
        self.talk, self.facts, self.conventions = talk, talk.facts, talk.conventions
        runs = self.facts.checks.get(self.facts.head, ())
        self._latest = list({run.name: run for run in _in_order(runs)}.values())
        self._required = self._required_of(self._latest)

    @cached_property
    def state(self) -> Ci | None:
        """None where it is unknown, or the project has no CI. Not run is neither failed nor passed."""
        if not self.facts.has_ci or self.facts.head not in self.facts.checks:
            return None
        states = {run.state for run in self._required}
        is_shut = any(self._is_gate(run) and run.state == RunState.FAILED for run in self._latest)
        is_permitted = self.conventions.ci_label in self.talk.timeline.labels
        is_waiting = any(run.state == RunState.NEEDS_APPROVAL for run in self._latest)
        conditions = {
            Ci.FAILED: bool(self.failed),
            Ci.NEEDS_PERMISSION: is_waiting or (is_shut and not is_permitted),
            Ci.RUNNING: RunState.RUNNING in states,
            Ci.NOT_RUN: is_shut or not states or RunState.CANCELLED in states or self._lacks_one(),
            Ci.FAILED_ON_BASE: RunState.FAILED in states,
        }
        return next((state for state, holds in conditions.items() if holds), Ci.PASSED)

    @property
    def failed(self) -> list[CheckRun]:
        """The failures that are the author's to mend."""
        return [run for run in self._required if self._is_own_failure(run)]

    @property
    def failed_on_base(self) -> list[CheckRun]:
        return [r for r in self._required if r.state == RunState.FAILED and not self._is_own_failure(r)]

    @property
    def failed_optional(self) -> list[CheckRun]:
        others = (run for run in self._latest if run not in self._required and not self._is_gate(run))
        return [run for run in others if run.state == RunState.FAILED]

    @property
    def running(self) -> list[CheckRun]:
        return [run for run in self._required if run.state == RunState.RUNNING]

    @cached_property
    def failures(self) -> list[Stretch]:
        """When a real failure left it with the author alone, on any head."""
        return [stretch for head in sorted(self.facts.checks) for stretch in self._failures_of(head)]

    def _failures_of(self, head: str) -> Iterator[Stretch]:
        runs = self._required_of(_in_order(self.facts.checks[head]))
        for index, run in enumerate(runs):
            if not self._is_own_failure(run):
                continue
            start = run.ended_at or run.started_at
            pushes = (push for push in self.talk.timeline.pushes if push.at > run.started_at)
            handed = (event for event in self.talk.hand_overs if not self.talk.timeline.is_for_author(event))
            end = earliest(
                *(Moment(later.started_at) for later in runs[index + 1 :] if later.name == run.name),
                *(Moment.of(push) for push in pushes if push.head != head and head != self.facts.head),
                *(Moment.of(event) for event in handed if event.at > start),
            )
            if end.at > start if end else head == self.facts.head:
                yield Stretch(Moment(start), end)

    def _required_of(self, runs: Sequence[CheckRun]) -> list[CheckRun]:
        """Those that the project names; else those that GitHub requires; else all."""
        conventions = self.conventions
        runs = [r for r in runs if not self._is_gate(r) and not _matches(r, conventions.optional_checks)]
        if conventions.required_checks:
            return [run for run in runs if _matches(run, conventions.required_checks)]
        return [run for run in runs if run.is_required] or runs

    def _lacks_one(self) -> bool:
        patterns = self.conventions.required_checks
        return not all(any(_matches(run, {pattern}) for run in self._latest) for pattern in patterns)

    def _is_gate(self, run: CheckRun) -> bool:
        return _matches(run, self.conventions.permission_checks)

    def _is_own_failure(self, run: CheckRun) -> bool:
        return run.state == RunState.FAILED and run.name not in self.facts.failing_on_base


def _in_order(runs: Sequence[CheckRun]) -> list[CheckRun]:
    return sorted(runs, key=lambda run: (run.recency, repr(run)))


def _matches(run: CheckRun, patterns: Set[str]) -> bool:
    """Only `*` is special, since the names of matrix jobs hold brackets."""
    return any(fnmatchcase(run.name.lower(), pattern.replace("[", "[[]")) for pattern in patterns)
