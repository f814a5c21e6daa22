"""The forms that the page of a pull request or of an issue offers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from reviewers.models import Member, Role
from reviewhub.pulls.models import Topic
from reviewhub.web.pull_page.forms import ActionForm, EscalateForm
from reviewhub.web.pull_page.refusal import Refusal
from reviewhub.workflow.policy import Policy


@dataclass(frozen=True)
class Power:
    action: str  # The name of its URL.
    label: str
    icon: str
    why_not: str | None
    form: ActionForm | None = None  # Without one, it takes a single click.
    values: Mapping[str, str] = field(default_factory=dict)
    is_in_sight: bool = False

    @property
    def speaks_for_the_code(self) -> bool:
        """After a push, it takes more than a second click."""
        return self.action in ("start-ci", "send-back")

    @property
    def is_refused(self) -> bool:
        return self.form is not None and self.form.is_bound and not self.why_not


class Offers:
    def __init__(self, topic: Topic, policy: Policy, refusal: Refusal | None) -> None:
        self._topic, self._policy, self._refusal = topic, policy, refusal

    @property
    def known_labels(self) -> list[str]:
        taken = [label.pk for label in self._topic.labels.all()]
        return list(self._topic.repository.labels.exclude(pk__in=taken).values_list("name", flat=True))

    def escalation(self, form_class: type[EscalateForm], members: Iterable[Member]) -> Power:
        others = (member for member in members if member.person != self._policy.person)
        sigs = self._topic.repository.roster.sigs.order_by("name")
        deciders = [
            *((f"committer:{m.person}", m.person) for m in others if m.role == Role.COMMITTER),
            *((f"sig:{sig}", f"{sig} (SIG)") for sig in sigs),
        ]
        nobody = None if deciders else "The roster has no other committer, and no SIG, to ask."
        form = self.form("escalate", form_class, decider=[("", "Choose someone…"), *deciders])
        why_not = self._policy.why_not_escalate(self._topic) or nobody
        return Power("escalate", "Escalate a design question", "message-circle-question-mark", why_not, form)

    def was_refused(self, action: str) -> bool:
        return self._refusal is not None and self._refusal.action == action

    def form(self, action: str, form_class: type[ActionForm], **choices: Any) -> ActionForm:
        """With what was typed into it, if it was refused."""
        typed = self._refusal.form.data if self._refusal and self.was_refused(action) else None
        form = form_class(typed, auto_id=f"{action}-%s")
        del form.fields["head"]  # The template names the head that it shows.
        for name, offered in choices.items():
            form.fields[name].widget.choices = offered
        return form
