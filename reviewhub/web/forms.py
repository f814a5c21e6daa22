from http import HTTPStatus
from typing import Any

from django import forms
from django.conf import settings

from reviewers.models import Role, Roster
from reviewers.roster_page import split_areas
from reviewhub.pulls.models import Label, Repository

HANDLE = r"\w[\w.\[\]-]{0,99}"  # An app's ends in "[bot]".

_ACTIVE_ROLES = [(role.value, role.label) for role in (Role.REVIEWER, Role.COMMITTER)]
_AS_TYPED = {"autocapitalize": "none", "autocomplete": "off", "spellcheck": "false"}


class Form(forms.Form):
    template_name = "forms/fields.html"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs.setdefault("label_suffix", "")
        super().__init__(*args, **kwargs)

    @property
    def status(self) -> HTTPStatus:
        return HTTPStatus.UNPROCESSABLE_ENTITY if self.errors else HTTPStatus.OK


class WelcomeForm(Form):
    handle = forms.CharField(
        label="Your GitHub handle",
        max_length=40,
        widget=forms.TextInput({"autofocus": True, "placeholder": "octocat", **_AS_TYPED}),
    )
    role = forms.ChoiceField(
        label="Your role in the project",
        choices=[
            (Role.REVIEWER.value, "Reviewer: I review, and hand pull requests to a committer"),
            (Role.COMMITTER.value, "Committer: I give the final approval"),
            ("none", "Neither: I only run ReviewHub"),
        ],
        initial=Role.REVIEWER.value,
        widget=forms.RadioSelect,
    )


class AuthorForm(Form):
    handle = forms.RegexField(
        rf"\A@?{HANDLE}\Z",
        label="Your GitHub handle",
        strip=True,
        error_messages={"invalid": "That is not a handle. Give the name that follows @ on GitHub."},
        widget=forms.TextInput({"autofocus": True, "placeholder": "octocat", **_AS_TYPED}),
    )

    def clean_handle(self) -> str:
        return str(self.cleaned_data["handle"]).removeprefix("@")


class SourceForm(Form):
    source = forms.CharField(
        label="Repository",
        help_text="owner/name on GitHub, a git URL, or a folder on the machine that runs ReviewHub.",
        widget=forms.TextInput({"autofocus": True, "placeholder": "owner/name", **_AS_TYPED}),
    )
    name = forms.CharField(
        label="Name (optional)",
        help_text="What to call a git URL or a folder, as owner/name.",
        required=False,
        widget=forms.TextInput(_AS_TYPED),
    )


class ImportForm(Form):
    text = forms.CharField(
        label="Paste your project's reviewers page",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 10, "placeholder": "- @octocat: Scheduler, KV cache\n- @hubot: Docs"}),
    )
    file = forms.FileField(label="Or upload it, as text or Markdown", required=False)
    role = forms.ChoiceField(
        label="These people are",
        choices=[("", "As the page's headings say, or else reviewers"), *_ACTIVE_ROLES],
        required=False,
    )

    def content(self) -> bytes:
        if file := self.cleaned_data["file"]:
            return bytes(file.read(settings.LIMITS.roster_bytes + 1))
        return str(self.cleaned_data["text"]).encode()


class NewMemberForm(Form):
    handle = forms.CharField(label="GitHub handle", max_length=40, widget=forms.TextInput(_AS_TYPED))
    role = forms.ChoiceField(choices=_ACTIVE_ROLES)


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


class SettingsForm(Form):
    writes = forms.BooleanField(
        label="Write to GitHub",
        help_text="Reviews, comments, assignments, labels and closings are sent from the moment that you "
        "switch this on. Actions from before then are never sent.",
        required=False,
    )
    ci_trigger = forms.ChoiceField(
        label="How CI starts",
        choices=[("", "Not from ReviewHub"), *Repository.CiTrigger.choices],
        help_text="Only ever when a reviewer or committer clicks Start CI.",
        required=False,
    )
    ci_argument = forms.CharField(
        label="Label, comment or workflow file",
        help_text="Such as ready, /ci run or ci.yml.",
        max_length=200,
        required=False,
        widget=forms.TextInput(_AS_TYPED),
    )
    ci_input = forms.CharField(
        label="Workflow input (optional)",
        help_text="The input that takes the pull request's number.",
        max_length=100,
        required=False,
        widget=forms.TextInput(_AS_TYPED),
    )
    ready_label = forms.CharField(
        help_text="Kept on a pull request while it is ready for a committer. Empty for none.",
        max_length=Label.LONGEST_NAME,
        required=False,
        widget=forms.TextInput({"placeholder": "ready-for-committer", **_AS_TYPED}),
    )
    status_report = forms.ChoiceField(
        choices=[("", "None"), *Repository.StatusReport.choices],
        help_text="Tells each pull request's stage and findings on GitHub. A check run needs a GitHub App.",
        required=False,
    )
