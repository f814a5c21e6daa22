"""Corrections to a pull request's areas."""

from reviewers.models import Person
from reviewhub.pulls.models import PullRequest
from reviewhub.web.pull_page.forms import AreaForm
from reviewhub.web.views.actions.base import Said, form_action
from reviewhub.workflow.actions.area_corrections import correct, take_back


@form_action(AreaForm)
def add(pull: PullRequest, actor: Person, said: Said) -> str:
    area = correct(pull.pk, actor=actor, name=said["area"], applies=True, seen_head=said["head"])
    return f"Put {pull} in the area {area}."


@form_action(AreaForm)
def remove(pull: PullRequest, actor: Person, said: Said) -> str:
    area = correct(pull.pk, actor=actor, name=said["area"], applies=False, seen_head=said["head"])
    return f"Took {pull} out of the area {area}."


@form_action(AreaForm)
def undo(pull: PullRequest, actor: Person, said: Said) -> str:
    area = take_back(pull.pk, actor=actor, name=said["area"], seen_head=said["head"])
    return f"The evidence decides again whether {pull} is in the area {area}."
