from django.db import transaction

from reviewers.models import Person
from reviewhub.analysis.standards import FILE_NAME, BadStandards, Choice
from reviewhub.analysis.wording import shorten
from reviewhub.git.text import storable
from reviewhub.pulls import work
from reviewhub.pulls.models import Event, Repository, StandardsChoice
from reviewhub.pulls.standards import choice_of
from reviewhub.workflow.actions.rosters import Actor, record
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, forbid


@transaction.atomic
def choose(repository: Repository, *, actor: Actor, choice: Choice | None) -> None:
    """Set what a repository is reviewed by. With None it follows its own file again."""
    if isinstance(actor, Person):
        forbid(Policy.of(actor, repository).why_not_choose_standards())
    if choice:
        choice = Choice(shorten(storable(choice.name)), choice.text)
        try:
            choice.load()
        except BadStandards as mistake:
            raise Invalid(str(mistake)) from mistake
    Repository.objects.locked(repository.pk)
    if choice == choice_of(repository):
        return
    StandardsChoice.objects.filter(repository=repository).delete()
    if choice:
        StandardsChoice.objects.create(repository=repository, name=choice.name, text=choice.text)
    record(repository, Event.Kind.STANDARDS_CHOSEN, actor, str(choice or f"its own `{FILE_NAME}`"))
    work.request_adoption_of_standards(repository)
