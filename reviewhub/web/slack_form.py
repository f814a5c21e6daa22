from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms

from reviewers.models import Roster
from reviewhub.clients.slack import check_url
from reviewhub.errors import BadInput
from reviewhub.web.forms import AS_TYPED, Form
from reviewhub.workflow.slack.choice import ChannelChoice, Feed


@cache
def time_zones() -> list[str]:
    """Places only: other names are a machine's own, or have the sign of their offset reversed."""
    places = (name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))
    return ["UTC", *sorted(places)]


class ChannelForm(Form):
    name = forms.RegexField(
        r"\A#?[\w.-]{1,80}\Z",
        label="Channel",
        help_text="Only a label for these pages. The webhook decides where messages go.",
        strip=True,
        error_messages={"invalid": "Write it as Slack does, such as #pr-reviews."},
        widget=forms.TextInput({"placeholder": "#pr-reviews", **AS_TYPED}),
    )
    url = forms.CharField(
        label="Webhook URL",
        help_text="From a Slack app’s Incoming Webhooks page. Stored encrypted, and never shown again.",
        max_length=400,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    feeds = forms.MultipleChoiceField(
        label="What it gets",
        choices=Feed.choices,
        help_text="Nominations are confidential: tick them only where committers alone can read.",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    digest_time = forms.TimeField(
        label="Time of the digest", input_formats=["%H:%M"], widget=forms.TimeInput({"type": "time"}, "%H:%M")
    )
    time_zone = forms.CharField(label="Time zone", widget=forms.TextInput({"list": "time-zones", **AS_TYPED}))

    def __init__(self, *args: Any, roster: Roster, has_url: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if has_url:
            self.fields["url"].required = False
            self.fields["url"].help_text = "An address is stored. Leave this empty to keep it."
        if (sigs := roster.sigs.order_by("name")).exists():
            self.fields["sigs"] = forms.ModelMultipleChoiceField(
                sigs,
                label="Design questions for these SIGs",
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
            self.order_fields(["name", "url", "feeds", "sigs"])

    def clean_name(self) -> str:
        return f"#{self.cleaned_data['name'].removeprefix('#')}"

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        try:
            return url and check_url(url)
        except BadInput as error:
            raise forms.ValidationError(str(error)) from None

    def clean_time_zone(self) -> str:
        typed = self.cleaned_data["time_zone"].replace(" ", "_").lower()
        if zone := next((name for name in time_zones() if name.lower() == typed), None):
            return zone
        raise forms.ValidationError("Name a time zone, such as UTC, America/Los_Angeles or Asia/Shanghai.")

    @property
    def choice(self) -> ChannelChoice:
        return ChannelChoice(**{name: each for name, each in self.cleaned_data.items() if name != "url"})
