"""Gives new pull requests their first reviewer, where an admin has asked for that."""

from contextlib import suppress

from reviewers.balancing import balance
from reviewhub.pulls import unclaimed, work
from reviewhub.pulls.models import Repository
from reviewhub.workflow.actions.distributions import assign_automatically
from reviewhub.workflow.gathering import is_machine
from reviewhub.workflow.openings import Crew, Opening
from reviewhub.workflow.refusals import Outdated


@work.AUTO_ASSIGN.handles
def assign_new_pulls(repository_id: int) -> None:
    repository = Repository.objects.select_related("roster").get(pk=repository_id)
    due = Opening.all_of(unclaimed.due_for_automatic_assignment(repository))
    openings = [each for each in due if each.pull.author and not is_machine(each.pull.author)]
    if not openings:
        return
    crew = Crew.of(repository.roster)
    plan = balance([opening.need for opening in openings], crew.team, needs_evidence=True)
    for opening, person in zip(openings, plan, strict=True):
        if person is not None:
            with suppress(Outdated):  # if it is still due, the next run plans it afresh
                assign_automatically(opening.pull.pk, person=crew.people[person])
