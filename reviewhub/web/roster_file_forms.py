from django import forms
from django.conf import settings

from reviewhub.web.forms import ACTIVE_ROLES, Form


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
        choices=[("", "As the page's headings say, or else reviewers"), *ACTIVE_ROLES],
        required=False,
    )

    def content(self) -> bytes:
        if file := self.cleaned_data["file"]:
            return bytes(file.read(settings.LIMITS.roster_bytes + 1))
        return str(self.cleaned_data["text"]).encode()
