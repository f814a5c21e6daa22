"""What the page of related pull requests sends."""

import re
from itertools import combinations, product
from typing import Any

from django import forms

from reviewhub.web.forms import Form

_UNREADABLE = "That form could not be read. Reload the page and try again."


class Numbered(forms.Field):
    """Several values, each a pull request's number and perhaps, after a colon, the head that was shown."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> dict[int, str]:
        matches = [re.fullmatch(r"([0-9]{1,9})(?::(\w*))?", each) for each in value or ()]
        if not all(matches):
            raise forms.ValidationError(_UNREADABLE)
        return {int(match[1]): match[2] or "" for match in matches if match}


class GroupForm(Form):
    """It `closes` all but one, or tells them apart: one `alone` from the rest, or each from each."""

    pull = Numbered(error_messages={"required": _UNREADABLE})
    merged = Numbered(required=False)
    closes = forms.BooleanField(required=False)
    keep = forms.IntegerField(required=False, min_value=1, max_value=10**9)
    alone = forms.IntegerField(required=False, min_value=1, max_value=10**9)
    note = forms.CharField(required=False)

    def clean(self) -> None:
        said = self.cleaned_data
        if said.get("merged"):
            said["keep"] = min(said["merged"])
        elif said.get("closes") and said.get("keep") not in said.get("pull", ()):
            raise forms.ValidationError("Choose the pull request to keep.")

    @property
    def closed(self) -> set[int]:
        return set(self.cleaned_data["pull"]) - {self.cleaned_data["keep"]}

    @property
    def pairs(self) -> list[tuple[int, int]]:
        said = self.cleaned_data
        pairs = [*combinations(said["pull"], 2), *product(said["pull"], said["merged"])]
        return [pair for pair in pairs if said["alone"] in (None, *pair)]

    @property
    def fields_to_undo(self) -> list[tuple[str, str]]:
        sent = ((name, value) for name in self.fields for value in self.data.getlist(name))  # type: ignore[attr-defined]
        return [(name, value.partition(":")[0]) for name, value in sent if name != "note"]
