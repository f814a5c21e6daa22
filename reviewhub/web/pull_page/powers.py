"""The powers beside the review form. One that is out of reach stays listed, with the reason."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from reviewhub.pulls.models import Ci, Pool, PullRequest, Stage, Stance, Task
from reviewhub.web.pull_page import forms
from reviewhub.web.pull_page.offers import Offers, Power
from reviewhub.web.pull_page.people import People
from reviewhub.web.pull_page.refusal import Refusal
from reviewhub.web.pull_page.standing import Standing
from reviewhub.workflow.actions.assignments import claimant_of
from reviewhub.workflow.policy import Policy

LOOKS = (Task.REVIEW, Task.REVIEW_AGAIN, Task.FINAL_LOOK, Task.REVIEW_AS_OWNER, Task.CONFIRM)


class Powers(Offers):
    def __init__(
        self, pull: PullRequest, policy: Policy, standing: Standing, people: People, refusal: Refusal | None
    ) -> None:
        super().__init__(pull, policy, refusal)
        self.pull, self.policy = pull, policy
        self._standing, self._people = standing, people

    @property
    def in_sight(self) -> list[Power]:
        return [power for power in self._all if power.is_in_sight]

    @property
    def folded(self) -> list[Power]:
        hidden = (power for power in self._all if not power.is_in_sight)
        return sorted(hidden, key=lambda power: bool(power.why_not))

    @cached_property
    def _all(self) -> list[Power]:
        if self.policy.person is None or not self.pull.is_open:
            return []
        escalation = self.escalation(forms.EscalateForm, self._people.assignable)
        return [*self._rulings(), self._claim(), *self._attention(), *self._triage(), escalation]

    def _claim(self) -> Power:
        why_not = self.policy.why_not_claim(self.pull)
        if self._people.is_assigned(self.policy.person):
            return Power("release", "Release it", "user-minus", why_not)
        if not why_not and (rival := claimant_of(self.pull)):
            why_not = f"{rival} has claimed it. To review it as well, assign yourself."
        is_wanted = any(turn.task in LOOKS for turn in self._standing.pool_turns)
        return Power("claim", "Claim it", "user-check", why_not, is_in_sight=is_wanted)

    def _rulings(self) -> Iterator[Power]:
        """A committer's, where there is something to rule on."""
        pull, policy = self.pull, self.policy
        if pull.stage == Stage.READY_FOR_COMMITTER or self.was_refused("send-back"):
            form = self.form("send-back", forms.SendBackForm)
            yield Power("send-back", "Send it back", "undo-2", policy.why_not_send_back(pull), form)
        if objectors := self._people.holding(Stance.Kind.OBJECTION):
            why_not = policy.why_not_dismiss_objection(pull)
            form = self.form("dismiss-objection", forms.ObjectionForm, handle=[(p, p) for p in objectors])
            yield Power("dismiss-objection", "Dismiss an objection", "gavel", why_not, form)

    def _attention(self) -> Iterator[Power]:
        pull, policy = self.pull, self.policy
        why_not, is_author = policy.why_not_hand_over(pull), policy.is_author_of(pull)
        returnable = {Task.RESPOND, *([Task.ANSWER, Task.FIX_CI] if is_author else [Task.REVIEW_AGAIN])}
        if returnable.intersection(turn.task for turn in self._standing.own_turns):
            label = f"Hand it back to the {'reviewers' if is_author else 'author'}"
            yield Power("hand-over", label, "corner-up-left", why_not, is_in_sight=True)
        recipients = [
            ("", "Choose someone…"),
            *([(pull.author, f"{pull.author} (author)")] if pull.author and not is_author else []),
            *((f"pool:{pool}", f"The {pool}") for pool in Pool.values),
            *((m.person, m) for m in self._people.assignable if m.person != policy.person),
        ]
        form = self.form("hand-over", forms.HandOverForm, to=recipients)
        yield Power("hand-over", "Hand the turn over", "arrow-right-left", why_not, form)
        form = self.form("snooze", forms.SnoozeForm)
        yield Power("snooze", "Snooze it", "alarm-clock", policy.why_not_snooze(pull), form)

    def _triage(self) -> Iterator[Power]:
        pull, policy = self.pull, self.policy
        ci = Power("start-ci", "Start CI", "play", policy.why_not_start_ci(pull))
        is_wanted = pull.ci in (Ci.NEEDS_PERMISSION, Ci.NOT_RUN) and not ci.why_not
        yield replace(ci, is_in_sight=is_wanted or self._standing.task == Task.START_CI)
        why_not = policy.why_not_label(pull)
        if self._standing.task == Task.LIFT_HOLD:
            holds = self._standing.conventions.hold_labels
            for name in [label.name for label in pull.labels.all() if label.name.lower() in holds][:1]:
                label = f"Remove the label {name}"
                yield Power("remove-label", label, "tag", why_not, values={"name": name}, is_in_sight=True)
        yield Power("add-label", "Add a label", "tag", why_not, self.form("add-label", forms.LabelForm))
        form = self.form("expedite", forms.ExpediteForm)
        yield Power("expedite", "Expedite it", "zap", policy.why_not_expedite(pull), form)
        form = self.form("close-as-duplicate", forms.DuplicateForm)
        yield Power("close-as-duplicate", "Close as a duplicate", "copy-x", policy.why_not_close(pull), form)
