from typing import Any

from django import forms

from reviewers.models import Role, Roster
from reviewers.roster_page import split_areas
from reviewhub.web.forms import ACTIVE_ROLES, AS_TYPED, Form


class NewMemberForm(Form):
    handle = forms.CharField(label="GitHub handle", max_length=40, widget=forms.TextInput(AS_TYPED))
    role = forms.ChoiceField(choices=ACTIVE_ROLES)


class MemberForm(Form):
    role = forms.ChoiceField(choices=Role.choices, help_text="Emeritus people no longer count in reviews.")
    areas = forms.CharField(help_text="Separated by commas or semicolons.", required=False, max_length=2_000)
    address = forms.EmailField(
        label="Add a commit address", help_text="Credits them with the commits that carry it.", required=False
    )
    capacity = forms.IntegerField(
        help_text="The most open reviews at once. Empty for no limit.",
        required=False,
        min_value=0,
        max_value=999,
    )
    away_until = forms.DateField(required=False, widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"))
    accepts_suggestions = forms.BooleanField(label="May be suggested as a reviewer", required=False)

    def clean_areas(self) -> tuple[str, ...]:
        return split_areas(self.cleaned_data["areas"])


class SigForm(Form):
    name = forms.CharField(max_length=200, widget=forms.TextInput({"placeholder": "Scheduling"}))

    def __init__(self, roster: Roster, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["members"] = forms.ModelMultipleChoiceField(
            roster.members.active().by_name(),
            help_text="Any one of them can answer a design question that is put to the SIG.",
            widget=forms.CheckboxSelectMultiple,
        )
