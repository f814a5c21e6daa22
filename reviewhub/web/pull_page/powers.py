"""The powers beside the review form. One that is out of reach stays listed, with the reason."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from reviewers.models import Role
from reviewhub.pulls.models import Ci, Pool, PullRequest, Stage, Stance, Task
from reviewhub.web.pull_page import forms
from reviewhub.web.pull_page.people import People
from reviewhub.web.pull_page.refusal import Refusal
from reviewhub.web.pull_page.standing import Standing
from reviewhub.workflow.actions.assignments import claimant_of
from reviewhub.workflow.policy import Policy

LOOKS = (Task.REVIEW, Task.REVIEW_AGAIN, Task.FINAL_LOOK, Task.REVIEW_AS_OWNER, Task.CONFIRM)


@dataclass(frozen=True)
class Power:
    action: str  # The name of its URL.
    label: str
    icon: str
    why_not: str | None
    form: forms.ActionForm | None = None  # Without one, it takes a single click.
    values: Mapping[str, str] = field(default_factory=dict)
    is_in_sight: bool = False

    @property
    def speaks_for_the_code(self) -> bool:
        """After a push, it takes more than a second click."""
        return self.action in ("start-ci", "send-back")

    @property
    def is_refused(self) -> bool:
        return self.form is not None and self.form.is_bound and not self.why_not


class Powers:
    def __init__(
        self, pull: PullRequest, policy: Policy, standing: Standing, people: People, refusal: Refusal | None
    ) -> None:
        self.pull, self.policy = pull, policy
        self._standing, self._people, self._refusal = standing, people, refusal

    @property
    def in_sight(self) -> list[Power]:
        return [power for power in self._all if power.is_in_sight]

    @property
    def folded(self) -> list[Power]:
        hidden = (power for power in self._all if not power.is_in_sight)
        return sorted(hidden, key=lambda power: bool(power.why_not))

    @property
    def known_labels(self) -> list[str]:
        return list(self.pull.repository.labels.exclude(pulls=self.pull).values_list("name", flat=True))

    @cached_property
    def _all(self) -> list[Power]:
        if self.policy.person is None or not self.pull.is_open:
            return []
        return [*self._rulings(), self._claim(), *self._attention(), *self._triage(), self._escalation()]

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
        if pull.stage == Stage.READY_FOR_COMMITTER or self._was_refused("send-back"):
            form = self._form("send-back", forms.SendBackForm)
            yield Power("send-back", "Send it back", "undo-2", policy.why_not_send_back(pull), form)
        if objectors := self._people.holding(Stance.Kind.OBJECTION):
            why_not = policy.why_not_dismiss_objection(pull)
            form = self._form("dismiss-objection", forms.ObjectionForm, handle=[(p, p) for p in objectors])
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
        form = self._form("hand-over", forms.HandOverForm, to=recipients)
        yield Power("hand-over", "Hand the turn over", "arrow-right-left", why_not, form)
        form = self._form("snooze", forms.SnoozeForm)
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
        yield Power("add-label", "Add a label", "tag", why_not, self._form("add-label", forms.LabelForm))
        form = self._form("expedite", forms.ExpediteForm)
        yield Power("expedite", "Expedite it", "zap", policy.why_not_expedite(pull), form)
        form = self._form("close-as-duplicate", forms.DuplicateForm)
        yield Power("close-as-duplicate", "Close as a duplicate", "copy-x", policy.why_not_close(pull), form)

    def _escalation(self) -> Power:
        others = (member for member in self._people.assignable if member.person != self.policy.person)
        sigs = self.pull.repository.roster.sigs.order_by("name")
        deciders = [
            *((f"committer:{m.person}", m.person) for m in others if m.role == Role.COMMITTER),
            *((f"sig:{sig}", f"{sig} (SIG)") for sig in sigs),
        ]
        nobody = None if deciders else "The roster has no other committer, and no SIG, to ask."
        form = self._form("escalate", forms.EscalateForm, decider=[("", "Choose someone…"), *deciders])
        why_not = self.policy.why_not_escalate(self.pull) or nobody
        return Power("escalate", "Escalate a design question", "message-circle-question-mark", why_not, form)

    def _was_refused(self, action: str) -> bool:
        return self._refusal is not None and self._refusal.action == action

    def _form(self, action: str, form_class: type[forms.ActionForm], **choices: Any) -> forms.ActionForm:
        typed = self._refusal.form.data if self._refusal and self._was_refused(action) else None
        form = form_class(typed, auto_id=f"{action}-%s")
        del form.fields["head"]  # The template names the head that it shows.
        for name, offered in choices.items():
            form.fields[name].widget.choices = offered
        return form
