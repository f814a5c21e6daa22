from typing import Any

from django import forms
from django.db.models import Q
from django.db.models.functions import Lower

from reviewers.models import Area, Role, Roster
from reviewhub.web.forms import AS_TYPED, Form


class Lines(forms.CharField):
    """A list, an item a line."""

    def __init__(self, label: str, example: str, help_text: str) -> None:
        widget = forms.Textarea({"rows": 3, "placeholder": example, **AS_TYPED})
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return str(super().clean(value)).splitlines()


class AreaForm(Form):
    name = forms.CharField(max_length=Area.LONGEST_NAME)
    spellings = Lines(
        "Other spellings",
        "Spec decode",
        "One a line. Like the name, they count in titles, paths and people’s own words.",
    )
    paths = Lines("Paths", "/src/spec_decode/", "One pattern a line, as in CODEOWNERS.")
    title_tags = Lines(
        "Title tags", "Spec", "One a line. Spec matches “[Spec] …”, “spec: …” and “fix(spec): …”."
    )
    labels = Lines("Labels", "speculative-decoding", "One a line.")

    def __init__(self, roster: Roster, area: Area | None, data: Any = None) -> None:
        initial = {field: getattr(area, field) for field in ("name", "sig", *Area.LISTS)} if area else {}
        owners = list(area.owners.values_list("pk", flat=True)) if area else []
        super().__init__(data, initial=initial | {"owners": owners})
        self.fields["sig"] = forms.ModelChoiceField(
            roster.sigs.order_by(Lower("name")),
            label="SIG",
            help_text="The group that settles its design questions.",
            empty_label="None",
            required=False,
        )
        members = roster.members.filter(~Q(role=Role.EMERITUS) | Q(pk__in=owners)).by_name().in_bulk()
        # A model field would hand any number to the database, and a huge one overflows it.
        self.fields["owners"] = forms.TypedMultipleChoiceField(
            choices=[(pk, str(member)) for pk, member in members.items()],
            coerce=lambda pk: members[int(pk)],
            help_text="They cover it, whatever they list themselves.",
            widget=forms.CheckboxSelectMultiple({"class": "many-choices"}),
            required=False,
        )


class MergeForm(Form):
    def __init__(self, area: Area, data: Any = None) -> None:
        super().__init__(data)
        self.fields["into"] = forms.ModelChoiceField(
            area.roster.areas.exclude(pk=area.pk).order_by(Lower("name")),
            label="Merge it into",
            help_text=f"That area gains its people, paths, tags, labels and pull requests, and {area} "
            "becomes a spelling of it. This cannot be undone.",
            empty_label="Choose an area",
        )
