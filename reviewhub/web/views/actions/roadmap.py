"""Corrections to the items of a pull request's issues."""

from django import forms

from reviewers.models import Person
from reviewhub.analysis.roadmap.values import Progress
from reviewhub.pulls.models import PullRequest
from reviewhub.web.pull_page.forms import ActionForm, Text
from reviewhub.web.views.actions.base import Said, form_action
from reviewhub.workflow.actions import roadmap_corrections


class ItemForm(ActionForm):
    issue = forms.IntegerField(min_value=1, max_value=10**9, widget=forms.HiddenInput())
    item = Text(widget=forms.HiddenInput())


class CorrectionForm(ItemForm):
    state = forms.TypedChoiceField(
        choices=[(each.value, each.label) for each in Progress],
        coerce=Progress,
        error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose one of the states."),
    )
    note = Text()


@form_action(CorrectionForm)
def correct(pull: PullRequest, actor: Person, said: Said) -> str:
    state = said["state"]
    roadmap_corrections.correct(pull.pk, actor=actor, progress=state, note=said["note"], **_which(said))
    return f"Marked the item as {state.label.lower()}."


@form_action(ItemForm)
def undo(pull: PullRequest, actor: Person, said: Said) -> str:
    roadmap_corrections.take_back(pull.pk, actor=actor, **_which(said))
    return "Took back the correction."


def _which(said: Said) -> Said:
    return {"issue": said["issue"], "key": said["item"], "seen_head": said["head"]}
