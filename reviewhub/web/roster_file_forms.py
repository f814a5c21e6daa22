from base64 import b64decode, b64encode
from typing import Self

from django import forms
from django.conf import settings

from reviewers.models import Role
from reviewhub.pulls.models import RosterFile
from reviewhub.web.forms import ACTIVE_ROLES, AS_TYPED, Form


def _role_field() -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label="These people are",
        choices=[("", "As the file says, or else reviewers"), *ACTIVE_ROLES],
        coerce=Role,
        empty_value=None,
        required=False,
    )


class ImportForm(Form):
    text = forms.CharField(
        label="Paste your project’s list of people",
        help_text="A page as text, Markdown or HTML, a table, or YAML.",
        required=False,
        strip=False,
        widget=forms.Textarea(
            {"rows": 10, "placeholder": "- @octocat: Scheduler, KV cache\n- @hubot: Docs", **AS_TYPED}
        ),
    )
    file = forms.FileField(
        label="Or upload it", help_text="A file takes the place of the text.", required=False
    )
    role = _role_field()

    def content(self) -> bytes:
        if file := self.cleaned_data["file"]:
            return bytes(file.read(settings.LIMITS.roster_bytes + 1))
        return str(self.cleaned_data["text"]).encode()


class ConfirmationForm(Form):
    """Carries the previewed bytes, since a browser does not send an upload twice."""

    content = forms.CharField(widget=forms.HiddenInput)
    role = _role_field()
    previewed = forms.CharField(widget=forms.HiddenInput)

    @classmethod
    def carrying(cls, content: bytes, role: Role | None, previewed: str) -> Self:
        initial = {"content": b64encode(content).decode(), "role": role, "previewed": previewed}
        return cls(initial=initial, auto_id=False)

    def clean_content(self) -> bytes:
        try:
            return b64decode(self.cleaned_data["content"], validate=True)
        except ValueError as error:
            raise forms.ValidationError("The file did not arrive whole.") from error


class FollowForm(Form):
    path = forms.CharField(
        label="Path in the repository",
        max_length=RosterFile.LONGEST_PATH,
        widget=forms.TextInput({"placeholder": "docs/governance/committers.md", **AS_TYPED}),
    )
    role = _role_field()
