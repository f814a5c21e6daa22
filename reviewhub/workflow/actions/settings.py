from dataclasses import asdict, replace

from django.db import transaction
from django.utils import timezone

from reviewers.models import Person
from reviewhub.pulls import work
from reviewhub.pulls.models import Event, Repository
from reviewhub.workflow.actions.rosters import differences, record
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, forbid
from reviewhub.workflow.write_settings import Credential, Trigger, WriteSettings, mistakes


class BadSettings(Invalid):
    def __init__(self, by_field: dict[str, str]) -> None:
        super().__init__(" ".join(by_field.values()))
        self.by_field = by_field


@transaction.atomic
def change(repository: Repository, *, actor: Person, wanted: WriteSettings, credential: Credential) -> None:
    forbid(Policy.of(actor, repository).why_not_change_settings())
    repository = Repository.objects.select_for_update(no_key=True).get(pk=repository.pk)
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
