"""Switching one rule off in a repository, without editing its standards."""

from django.db import transaction

from reviewers.models import Person
from reviewhub.analysis.report import FindingSource
from reviewhub.analysis.wording import as_code
from reviewhub.pulls import work
from reviewhub.pulls.models import Event, FindingOutcome, Repository
from reviewhub.pulls.standards import rules_in_use
from reviewhub.workflow.actions.rosters import record
from reviewhub.workflow.actions.steps import clean_name
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Missing, forbid


@transaction.atomic
def switch_off(repository: Repository, *, actor: Person, rule: str) -> None:
    """It holds on every branch, and through any change of standards."""
    rule = _begin(repository, actor, rule)
    if repository.switched_off_rules.filter(rule=rule).exists():
        return
    from_outside = FindingOutcome.objects.filter(repository=repository).exclude(source=FindingSource.RULE)
    if rule not in rules_in_use(repository) and not from_outside.filter(rule=rule).exists():
        raise Missing(f"{repository} uses no rule called {as_code(rule)}.")
    repository.switched_off_rules.create(rule=rule, by=actor)
    _conclude(repository, actor, f"Rule `{rule}`: on → off")


@transaction.atomic
def switch_on(repository: Repository, *, actor: Person, rule: str) -> None:
    """Takes `switch_off` back. The standards then decide again."""
    rule = _begin(repository, actor, rule)
    if repository.switched_off_rules.filter(rule=rule).delete()[0]:
        _conclude(repository, actor, f"Rule `{rule}`: off → on")


def _begin(repository: Repository, actor: Person, rule: str) -> str:
    forbid(Policy.of(actor, repository).why_not_switch_rules())
    Repository.objects.locked(repository.pk)
    return clean_name(rule, if_empty="Name a rule.")


def _conclude(repository: Repository, actor: Person, what: str) -> None:
    record(repository, Event.Kind.SETTINGS_CHANGED, actor, what)
    work.request_adoption_of_standards(repository)
