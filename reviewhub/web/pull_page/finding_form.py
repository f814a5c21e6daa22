from django import forms

from reviewhub.analysis.report import Severity
from reviewhub.web.pull_page.forms import ActionForm, Text
from reviewhub.workflow.actions.own_findings import LONGEST_TITLE


class LineNumber(forms.IntegerField):
    def __init__(self, label: str) -> None:
        wrong = dict.fromkeys(["invalid", "min_value"], "Give a line as a whole number, from 1.")
        super().__init__(label=label, required=False, min_value=1, error_messages=wrong)


class OwnFindingForm(ActionForm):
    """Its fields, but for `head`, are those of a `Draft`."""

    path = Text(widget=forms.HiddenInput(), strip=False)
    line = LineNumber("Line")
    end_line = LineNumber("Up to (optional)")
    severity = forms.ChoiceField(
        choices=[(level.value, f"{level} {level.label}") for level in Severity],
        initial=Severity.P2.value,
        error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose a severity."),
    )
    title = Text("Title", widget=forms.TextInput({"required": True, "maxlength": LONGEST_TITLE}))
    what = Text("What is wrong")
    why = Text("Why it matters (optional)", widget=forms.Textarea({"rows": 2}))
    how = Text("How to fix it (optional)", widget=forms.Textarea({"rows": 2}))
