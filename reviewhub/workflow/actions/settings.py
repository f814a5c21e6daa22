from dataclasses import asdict, replace

from django.db import transaction
from django.utils import timezone

from reviewers.models import Person
from reviewhub.pulls import work
from reviewhub.pulls.models import Event, Repository, SyncState
from reviewhub.workflow.actions.rosters import differences, record
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, forbid
from reviewhub.workflow.write_settings import CredentialKind, Trigger, WriteSettings, mistakes


class BadSettings(Invalid):
    def __init__(self, by_field: dict[str, str]) -> None:
        super().__init__(" ".join(by_field.values()))
        self.by_field = by_field


@transaction.atomic
def change(
    repository: Repository, *, actor: Person, wanted: WriteSettings, credential: CredentialKind
) -> None:
    forbid(Policy.of(actor, repository).why_not_change_settings())
    repository = Repository.objects.locked(repository.pk)
    before, wanted = WriteSettings.of(repository), _without_leftovers(wanted)
    if found := dict(mistakes(wanted, repository, credential)):
        raise BadSettings(found)
    if wanted == before:
        return
    _store(repository, wanted)
    record(repository, Event.Kind.SETTINGS_CHANGED, actor, differences(before.in_words, wanted.in_words))
    work.request_restaging(repository)
    if _upkeep(wanted) != _upkeep(before):
        work.request_upkeep_of_all(repository)


@transaction.atomic
def switch_automatic_assignment(repository: Repository, *, actor: Person, is_on: bool) -> None:
    forbid(Policy.of(actor, repository).why_not_change_settings())
    repository = Repository.objects.locked(repository.pk)
    if is_on == (repository.auto_assigns_since is not None):
        return
    if is_on and (reason := why_not_assign_automatically(repository)):
        raise Invalid(reason)
    repository.auto_assigns_since = timezone.now() if is_on else None
    repository.save(update_fields=["auto_assigns_since"])
    switched = "off → on" if is_on else "on → off"
    record(repository, Event.Kind.SETTINGS_CHANGED, actor, f"Automatic assignment: {switched}")


def why_not_assign_automatically(repository: Repository) -> str | None:
    is_read = SyncState.objects.filter(repository=repository, error="", finished_at__isnull=False).exists()
    if repository.is_on_github or is_read:
        return None
    return (
        "Git does not tell when a pull request was opened, so those that are open now must be read first. "
        "Switch this on once a sync has finished."
    )


def _without_leftovers(wanted: WriteSettings) -> WriteSettings:
    """Of another way to start CI."""
    takes_argument = wanted.ci_trigger in (Trigger.LABEL, Trigger.COMMENT, Trigger.DISPATCH)
    return replace(
        wanted,
        ci_argument=wanted.ci_argument if takes_argument else "",
        ci_input=wanted.ci_input if wanted.ci_trigger == Trigger.DISPATCH else "",
    )


def _store(repository: Repository, wanted: WriteSettings) -> None:
    columns = asdict(wanted)
    columns["writes_since"] = (repository.writes_since or timezone.now()) if columns.pop("writes") else None
    for name, value in columns.items():
        setattr(repository, name, value)
    repository.save(update_fields=columns)


def _upkeep(chosen: WriteSettings) -> tuple[bool, str, str]:
    return chosen.writes, chosen.ready_label, chosen.status_report
