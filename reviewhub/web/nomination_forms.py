from typing import Any

from django import forms

from reviewers.models import Member, Nomination, Thresholds
from reviewers.nominating import organisation_key
from reviewhub.web.forms import AS_TYPED, Form
from reviewhub.workflow.actions.nominations import LONGEST_ORGANISATION

_PROMPTS = {
    "reviews": "Which of their reviews made a pull request better, and how?",
    "judgment": "Where did they weigh a trade-off well, or know when to ask?",
    "communication": "How do they treat authors, above all when they disagree?",
    "standards": "What shows that they know the project’s contribution standards?",
}


class ProseField(forms.CharField):
    def __init__(self, *, rows: int, **kwargs: Any) -> None:
        super().__init__(max_length=Nomination.LONGEST_TEXT, widget=forms.Textarea({"rows": rows}), **kwargs)

    def to_python(self, value: Any) -> str | None:
        # A browser counts a line break as one character, and sends two.
        return super().to_python(value and value.replace("\r\n", "\n"))


class LookUpForm(Form):
    who = forms.CharField(
        label="Handle or name",
        max_length=200,
        widget=forms.TextInput({"placeholder": "Look up a contributor", **AS_TYPED}),
    )


class CommitterForm(Form):
    """Also asks for the committer's organisation, if the roster lacks it."""

    def __init__(self, committer: Member, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not organisation_key(committer.organisation):
            self.fields["organisation"] = forms.CharField(
                label="Your organisation",
                help_text="A nomination needs two different ones. It is saved on your profile.",
                max_length=LONGEST_ORGANISATION,
                error_messages={"required": "Fill in your organisation first."},
            )


class CaseForm(CommitterForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, head in Nomination.HEADS.items():
            self.fields[name] = ProseField(label=head, help_text=_PROMPTS[name], rows=3)


class SupportForm(CommitterForm):
    note = ProseField(label="A note (optional)", required=False, rows=2)


class WithdrawalForm(Form):
    reason = ProseField(label="Why (optional)", required=False, rows=2)


def _threshold(label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=1, max_value=Thresholds.LARGEST)


class RuleForm(Form):
    merged = _threshold("Merged pull requests")
    reviewed = _threshold("And reviewed pull requests")
    reviewed_alone = _threshold("Or reviewed pull requests alone")


class HistoryForm(Form):
    since = forms.DateField(
        label="Read back to",
        help_text="Empty for the whole history. It is read a few hundred pull requests at each sync.",
        required=False,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )
