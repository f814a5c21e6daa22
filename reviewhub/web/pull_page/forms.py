"""Parses what the page's forms send. Whether it makes sense is for the actions to say."""

from datetime import datetime, time, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from reviewhub.web.forms import Form
from reviewhub.workflow.actions.attention import LONGEST_SNOOZE
from reviewhub.workflow.refusals import Invalid

USUAL_EXPEDITE = timedelta(days=7)


def _whatever_is_wrong(message: str) -> dict[str, str]:
    return dict.fromkeys(["required", "invalid", "invalid_choice", "min_value", "max_value"], message)


class Text(forms.CharField):
    """Only the browser insists on it, since the action has the better words for an empty one."""

    def __init__(self, label: str = "", *, widget: forms.Widget | None = None, **options: Any) -> None:
        widget = widget or forms.Textarea({"rows": 3, "required": True})
        super().__init__(label=label, required=False, widget=widget, **options)


class Pick(Text):
    def __init__(self, label: str) -> None:
        super().__init__(label, widget=forms.Select({"required": True}))


class Ticks(forms.Field):
    """The values of the boxes that were ticked, whatever was on offer."""

    widget = forms.CheckboxSelectMultiple


class PullNumber(forms.IntegerField):
    widget = forms.TextInput({"inputmode": "numeric", "placeholder": "#123"})

    def to_python(self, value: Any) -> int | None:
        return super().to_python((value or "").strip().removeprefix("#"))


def original_field(noun: str) -> PullNumber:
    return PullNumber(
        label=f"The {noun} that stays",
        min_value=1,
        max_value=999_999_999,
        error_messages=_whatever_is_wrong(f"Give the number of the {noun} that stays, such as #123."),
    )


class ActionForm(Form):
    """Every form names the revision that the person saw."""

    head = Text(widget=forms.HiddenInput())

    def parsed(self) -> dict[str, Any]:
        if not self.is_valid():
            raise Invalid(" ".join(str(message) for messages in self.errors.values() for message in messages))
        return self.cleaned_data

    @property
    def prose(self) -> list[str]:
        """What would be a loss to type again."""
        fields = (field for field in self if field.widget_type in ("text", "textarea"))
        return [field.data for field in fields if field.data and field.data.strip()]


class HandleForm(ActionForm):
    handle = Text(widget=forms.HiddenInput())


class ReviewForm(ActionForm):
    verdict = forms.ChoiceField(
        choices=[(each, each) for each in ("approve", "request_changes", "comment", "ready", "reply")],
        error_messages=_whatever_is_wrong("Choose one of the buttons under your review."),
    )
    body = Text()
    findings = Ticks(required=False)


class SendBackForm(ActionForm):
    to = forms.ChoiceField(
        choices=[("author", "The author, to change it"), ("reviewers", "The reviewers who vouched for it")],
        initial="author",
        widget=forms.RadioSelect,
        error_messages=_whatever_is_wrong("Choose whom to send it back to."),
    )
    note = Text("What is missing")


class ObjectionForm(ActionForm):
    handle = Pick("Whose objection")
    reason = Text("Why it no longer holds")


class HandOverForm(ActionForm):
    to = Pick("Hand it to")
    reason = Text("Why it is theirs")


class SnoozeForm(ActionForm):
    days = forms.IntegerField(
        label="For how many days",
        initial=3,
        min_value=1,
        max_value=LONGEST_SNOOZE.days,
        help_text="Only your inbox changes. An edit or a mention wakes it early.",
        error_messages=_whatever_is_wrong(f"Give a whole number of days, from 1 to {LONGEST_SNOOZE.days}."),
    )


class AreaForm(ActionForm):
    area = Pick("Area")


class LabelForm(ActionForm):
    name = Text(
        "Label", widget=forms.TextInput({"list": "known-labels", "autocomplete": "off", "required": True})
    )


class ExpediteForm(ActionForm):
    reason = Text("Why it cannot wait")
    until = forms.DateField(
        label="Until the end of",
        initial=lambda: timezone.localdate() + USUAL_EXPEDITE,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        error_messages=_whatever_is_wrong("Give the last day as a date, written YYYY-MM-DD."),
    )

    def clean_until(self) -> datetime:
        return timezone.make_aware(datetime.combine(self.cleaned_data["until"], time.max))


class DuplicateForm(ActionForm):
    original = original_field("pull request")
    note = Text("A word to the author (optional)", widget=forms.Textarea({"rows": 2}))


class EscalateForm(ActionForm):
    decider = Pick("Who should decide")
    question = Text("Your question", help_text="The pull request is on hold until it is answered.")

    def clean_decider(self) -> dict[str, str]:
        """`committer:HANDLE` or `sig:NAME`, as the action's argument."""
        kind, _, name = self.cleaned_data["decider"].partition(":")
        return {kind: name} if kind in ("committer", "sig") else {}


class QuestionForm(ActionForm):
    question = forms.IntegerField(error_messages=_whatever_is_wrong("Use the button beside the question."))
    text = Text()


class FindingForm(ActionForm):
    fingerprint = Text(widget=forms.HiddenInput())
    reason = Text()


class DeliveryForm(ActionForm):
    delivery = forms.IntegerField(
        error_messages=_whatever_is_wrong("Use the button beside what was not sent.")
    )


class ViewedForm(ActionForm):
    path = Text(widget=forms.HiddenInput(), strip=False)
    viewed = forms.BooleanField(required=False)
