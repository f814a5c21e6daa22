from typing import Any

from django import forms
from django.core.validators import RegexValidator

from reviewhub.clients.model import LEAST_CONTEXT_TOKENS, check_url
from reviewhub.errors import BadInput
from reviewhub.web.forms import AS_TYPED, Form
from reviewhub.workflow.model_choice import STAGES, ModelChoice


class ModelForm(Form):
    url = forms.CharField(
        label="Address",
        help_text="Of any OpenAI-compatible server, such as the project’s own vLLM.",
        max_length=400,
        widget=forms.TextInput({"placeholder": "http://localhost:8001/v1", **AS_TYPED}),
    )
    name = forms.CharField(
        label="Model", help_text="As the server names it.", max_length=200, widget=forms.TextInput(AS_TYPED)
    )
    key = forms.CharField(
        label="Key (optional)",
        help_text="Stored encrypted, and never shown again.",
        max_length=4_000,
        required=False,
        validators=[RegexValidator(r"\A[!-~]*\Z", "A key holds no spaces and only ASCII. Paste it again.")],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    removes_key = forms.BooleanField(label="Remove the stored key", required=False)
    stages = forms.MultipleChoiceField(
        label="Stages in which it reviews without being asked",
        choices=[(stage.value, stage.label) for stage in STAGES],
        help_text="Once for each head, the latest first. With none ticked, it runs only on request.",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    daily_tokens = forms.IntegerField(
        label="Daily budget, in tokens",
        help_text="The day ends at midnight UTC. Unasked reviews stop starting at four fifths of this.",
        min_value=LEAST_CONTEXT_TOKENS,
        max_value=10**12,
    )
    context_tokens = forms.IntegerField(
        label="Tokens for one request",
        help_text="With its reply, so no more than the model’s context. A larger change is split.",
        min_value=LEAST_CONTEXT_TOKENS,
        max_value=1_000_000,
    )
    timeout_seconds = forms.IntegerField(label="Seconds to wait for a reply", min_value=1, max_value=1_800)

    def __init__(self, *args: Any, has_key: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if has_key:
            self.fields[
                "key"
            ].help_text = "A key is stored. Leave this empty to keep it for the same address."
        else:
            del self.fields["removes_key"]

    def clean_url(self) -> str:
        try:
            return check_url(self.cleaned_data["url"])
        except BadInput as error:
            raise forms.ValidationError(str(error)) from None

    @property
    def choice(self) -> ModelChoice:
        return ModelChoice(**{name: each for name, each in self.cleaned_data.items() if "key" not in name})

    @property
    def new_key(self) -> str | None:
        """None to keep the stored one."""
        return self.cleaned_data["key"] or ("" if self.cleaned_data.get("removes_key") else None)
