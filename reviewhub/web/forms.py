from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from reviewers.models import Role
from reviewhub.pulls.models import Label, Repository
from reviewhub.workflow.refusals import Refused

HANDLE = r"\w[\w.\[\]-]{0,99}"  # An app's ends in "[bot]".

ACTIVE_ROLES = [(role.value, role.label) for role in (Role.REVIEWER, Role.COMMITTER)]
AS_TYPED = {"autocapitalize": "none", "autocomplete": "off", "spellcheck": "false"}


class Form(forms.Form):
    template_name = "forms/fields.html"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs.setdefault("label_suffix", "")
        super().__init__(*args, **kwargs)

    @property
    def status(self) -> HTTPStatus:
        return HTTPStatus.UNPROCESSABLE_ENTITY if self.errors else HTTPStatus.OK


@contextmanager
def refusal_shown_on(form: Form, field: str | None = None) -> Iterator[None]:
    """A refusal ends the block, and becomes one of the form's errors."""
    try:
        yield
    except Refused as refusal:
        form.add_error(field, str(refusal))


@contextmanager
def reported(request: HttpRequest, success: str = "") -> Iterator[None]:
    """For a button with no form to show a refusal on. The next page says how the block ended."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        if success:
            messages.success(request, success)


class WelcomeForm(Form):
    handle = forms.CharField(
        label="Your GitHub handle",
        max_length=40,
        widget=forms.TextInput({"autofocus": True, "placeholder": "octocat", **AS_TYPED}),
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
        widget=forms.TextInput({"autofocus": True, "placeholder": "octocat", **AS_TYPED}),
    )

    def clean_handle(self) -> str:
        return str(self.cleaned_data["handle"]).removeprefix("@")


class SourceForm(Form):
    source = forms.CharField(
        label="Repository",
        help_text="owner/name on GitHub, a git URL, or a folder on the machine that runs ReviewHub.",
        widget=forms.TextInput({"autofocus": True, "placeholder": "owner/name", **AS_TYPED}),
    )
    name = forms.CharField(
        label="Name (optional)",
        help_text="What to call a git URL or a folder, as owner/name.",
        required=False,
        widget=forms.TextInput(AS_TYPED),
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
        widget=forms.TextInput(AS_TYPED),
    )
    ci_input = forms.CharField(
        label="Workflow input (optional)",
        help_text="The input that takes the pull request's number.",
        max_length=100,
        required=False,
        widget=forms.TextInput(AS_TYPED),
    )
    ready_label = forms.CharField(
        help_text="Kept on a pull request while it is ready for a committer. Empty for none.",
        max_length=Label.LONGEST_NAME,
        required=False,
        widget=forms.TextInput({"placeholder": "ready-for-committer", **AS_TYPED}),
    )
    status_report = forms.ChoiceField(
        choices=[("", "None"), *Repository.StatusReport.choices],
        help_text="Tells each pull request's stage and findings on GitHub. A check run needs a GitHub App.",
        required=False,
    )
