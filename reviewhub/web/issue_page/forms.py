"""The forms of a pull request's page, in an issue's words."""

from reviewhub.web.pull_page import forms


class DuplicateForm(forms.DuplicateForm):
    original = forms.original_field("issue")


class EscalateForm(forms.EscalateForm):
    question = forms.Text("Your question")
