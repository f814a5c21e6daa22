from dataclasses import asdict

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewers.models import Person
from reviewhub.accounts import encryption
from reviewhub.pulls import work
from reviewhub.pulls.models import Event, ModelReview, ModelSetup, Repository
from reviewhub.workflow.actions.rosters import differences, record
from reviewhub.workflow.model_choice import ModelChoice
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, forbid

IN_THE_DEMO = "The demo talks to no model. Run `reviewhub serve` without --demo to use one."


@transaction.atomic
def set_up(repository: Repository, *, actor: Person, wanted: ModelChoice, key: str | None) -> None:
    """Save, and have the endpoint tested. With None the stored key stays, but only for its own address."""
    setup = _begin(repository, actor)
    if settings.DEMO:
        raise Invalid(IN_THE_DEMO)
    before, had_key = ModelChoice.of(setup), bool(setup and setup.encrypted_key)
    if key is None and had_key and wanted.url != before.url:
        raise Invalid("The stored key belongs to the old address. Give a key for the new one, or remove it.")
    columns = asdict(wanted) | {"checked_at": None, "problem": "", "paused_until": None}
    changes = [differences(before.in_words, wanted.in_words)]
    if key or (key is not None and had_key):
        columns |= {"encrypted_key": key and encryption.encrypt(key), "key_id": encryption.key_id()}
        changes.append(f"Model's key: {'set' if key else 'removed'}")
    ModelSetup.objects.update_or_create(repository=repository, defaults=columns)
    if said := "\n".join(filter(None, changes)):
        record(repository, Event.Kind.SETTINGS_CHANGED, actor, said)
    # The new settings may mend what those reviews ran into.
    put_off = ModelReview.objects.filter(revision__pull__repository=repository).exclude(retry_at=None)
    put_off.update(retry_at=timezone.now())
    work.CHECK_MODEL.enqueue(repository.pk)


@transaction.atomic
def switch_off(repository: Repository, *, actor: Person) -> None:
    """Its key and its cache go. What it found stays."""
    if setup := _begin(repository, actor):
        record(repository, Event.Kind.SETTINGS_CHANGED, actor, f"Model: {setup.name} → none")
        setup.delete()
        repository.model_replies.all().delete()
        waiting = ModelReview.objects.filter(state=ModelReview.State.WAITING)
        waiting.filter(revision__pull__repository=repository).delete()


def _begin(repository: Repository, actor: Person) -> ModelSetup | None:
    forbid(Policy.of(actor, repository).why_not_change_settings())
    Repository.objects.locked(repository.pk)
    return ModelSetup.objects.filter(repository=repository).first()
