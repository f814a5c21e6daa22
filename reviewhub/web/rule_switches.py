"""What a page needs to show which rules are switched off, and to offer the switch."""

from dataclasses import dataclass
from functools import cached_property

from django.http import HttpRequest

from reviewhub.analysis.rules import RULES
from reviewhub.pulls import standards
from reviewhub.pulls.models import Repository, SwitchedOffRule
from reviewhub.workflow.policy import Policy

_UNDO = "rule_just_switched_off"


@dataclass(frozen=True)
class OffRule:
    switch: SwitchedOffRule
    is_own: bool

    @property
    def standards_lines(self) -> str:
        """What says the same in a standards file. Empty for a tool's or a model's rule."""
        rule = self.switch.rule
        if rule in RULES:
            return f'[rules]\n"{rule}" = "off"'
        return f'[rules."{rule}"]\nenabled = false' if self.is_own else ""


class Switches:
    def __init__(self, request: HttpRequest, repository: Repository) -> None:
        self._repository = repository
        self.why_not = Policy.of(request.user, repository).why_not_switch_rules()
        self.to_undo: str | None = request.session.pop(_UNDO, None)

    @staticmethod
    def offer_undo(request: HttpRequest, rule: str) -> None:
        """Beside the message, on the next page."""
        request.session[_UNDO] = rule

    @cached_property
    def off(self) -> dict[str, OffRule]:
        switches = list(self._repository.switched_off_rules.select_related("by"))
        applied = standards.in_force(self._repository, self._repository.default_branch).standards
        own = {rule.id for rule in applied.switched_off}
        return {switch.rule: OffRule(switch, switch.rule in own) for switch in switches}

    @cached_property
    def in_use(self) -> set[str]:
        return set(standards.rules_in_use(self._repository))
