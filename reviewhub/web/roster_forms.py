from typing import Any

from django import forms
from django.db.models.functions import Lower
from django.http import QueryDict
from django.utils import timezone

from reviewers.models import Member, Role, Roster
from reviewers.roster_page import split_areas
from reviewhub.pulls.models import Repository
from reviewhub.web.forms import ACTIVE_ROLES, AS_TYPED, Form

_DATE = forms.DateInput({"type": "date"}, format="%Y-%m-%d")


class NewMemberForm(Form):
    handle = forms.CharField(label="GitHub handle", max_length=40, widget=forms.TextInput(AS_TYPED))
    role = forms.ChoiceField(choices=ACTIVE_ROLES)


class MemberForm(Form):
    role = forms.ChoiceField(choices=Role.choices, help_text="Emeritus people no longer count in reviews.")
    address = forms.EmailField(
        label="Add a commit address (optional)",
        help_text="Credits them with the commits that carry it.",
        max_length=254,
        required=False,
    )

    def __init__(self, data: QueryDict | None, *, role: str, is_name_from_git: bool) -> None:
        super().__init__(data, initial={"role": role})
        if is_name_from_git:
            self.fields["handle"] = forms.CharField(
                label="GitHub handle",
                help_text="This is only a name from git, and with no handle they cannot sign in. "
                "The handle gets all of its work, which cannot be undone.",
                max_length=40,
                required=False,
                widget=forms.TextInput(AS_TYPED),
            )
            self.order_fields(["handle"])


class ProfileForm(Form):
    areas = forms.CharField(
        help_text="In any words, one to a line.",
        required=False,
        max_length=5_000,
        show_hidden_initial=True,  # An import may change them while the form is open.
        widget=forms.Textarea({"rows": 5, "placeholder": "Scheduler\nKV cache (offloading, eviction)"}),
    )
    organisation = forms.CharField(
        help_text="A nomination needs committers from two organisations.", required=False, max_length=200
    )
    capacity = forms.IntegerField(
        help_text="The most open reviews at once, across all repositories with this roster. "
        "Empty for no limit.",
        required=False,
        min_value=0,
        max_value=999,
    )
    opts_out = forms.BooleanField(
        label="Do not suggest me",
        help_text="Reviews still count, and a pull request can still be claimed.",
        required=False,
    )

    def __init__(self, member: Member, data: QueryDict | None) -> None:
        initial = {
            "areas": "\n".join(member.stated_areas),
            "organisation": member.organisation,
            "capacity": member.capacity,
            "opts_out": not member.accepts_suggestions,
        }
        super().__init__(data, initial=initial)
        others = member.roster.areas.exclude(members=member).order_by(Lower("name"))
        if others.exists():
            self.fields["picked"] = forms.ModelMultipleChoiceField(
                others,
                label="Add from the roster’s areas",
                required=False,
                widget=forms.CheckboxSelectMultiple({"class": "many-choices"}),
            )
            self.order_fields(["areas", "picked"])

    @property
    def chosen_areas(self) -> list[str] | None:
        """None if they were left alone."""
        if {"areas", "picked"}.isdisjoint(self.changed_data):
            return None
        typed = [area for line in self.cleaned_data["areas"].splitlines() for area in split_areas(line)]
        return [*typed, *(area.name for area in self.cleaned_data.get("picked", ()))]


class AbsenceForm(Form):
    first_day = forms.DateField(initial=timezone.localdate, widget=_DATE)
    last_day = forms.DateField(widget=_DATE)


class ShareForm(Form):
    def __init__(self, repository: Repository, data: QueryDict | None) -> None:
        super().__init__(data)
        others = Repository.objects.exclude(pk=repository.pk)
        self.has_choices = others.exclude(roster=repository.roster_id).exists()
        self.fields["host"] = forms.ModelChoiceField(
            others,
            label="Use the roster of",
            help_text=f"The people, areas and SIGs of {repository} are added to it. Nobody is removed.",
            empty_label=None,
        )


class SigForm(Form):
    name = forms.CharField(max_length=200, widget=forms.TextInput({"placeholder": "Scheduling"}))

    def __init__(self, roster: Roster, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["members"] = forms.ModelMultipleChoiceField(
            roster.members.active().by_name(),
            help_text="Any one of them can answer a design question that is put to the SIG.",
            widget=forms.CheckboxSelectMultiple({"class": "many-choices"}),
        )
