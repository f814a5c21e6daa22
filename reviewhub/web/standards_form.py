from typing import Any

from django import forms
from django.conf import settings

from reviewhub.analysis.standards import FILE_NAME, PACKS, BadStandards, Choice, decode_given
from reviewhub.web.forms import Form

_FOLLOW, _FILE, _PASTED = "auto", "file", "standards.toml"
_PURPOSES = {
    "default": "for any project",
    "ml-research": "adds benchmarks, experiment docs and hot paths",
    "sparse-vllm": "the standards of Sparse-vLLM",
    "vllm": "the layout, areas and conventions of vLLM",
}
_EXAMPLE = 'extends = "default"\n\n[rules]\n"tests/missing" = "P2"\n"pr/size" = "off"'


class StandardsForm(Form):
    """Its `cleaned_data["choice"]` is None for the repository's own file."""

    source = forms.ChoiceField(
        label="Review by",
        choices=[
            (_FOLLOW, f"The repository's own {FILE_NAME}, or else the default pack"),
            *((pack, f"The pack {pack}: {_PURPOSES[pack]}") for pack in PACKS),
            (_FILE, "A file, kept here"),
        ],
        widget=forms.RadioSelect,
    )
    text = forms.CharField(
        label="Paste the file",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 14, "placeholder": _EXAMPLE, "spellcheck": "false"}),
    )
    file = forms.FileField(label="Or upload it", required=False)

    def __init__(self, *args: Any, current: Choice | None) -> None:
        self._current = current
        initial = {"source": _FOLLOW}
        if current:
            initial = (
                {"source": current.name} if current.text is None else {"source": _FILE, "text": current.text}
            )
        super().__init__(*args, initial=initial)

    def clean(self) -> dict[str, Any]:
        source = self.cleaned_data.get("source")
        if self.errors:
            return self.cleaned_data
        if source != _FILE:
            return self.cleaned_data | {"choice": None if source == _FOLLOW else Choice(str(source))}
        try:
            return self.cleaned_data | {"choice": self._file()}
        except BadStandards as mistake:
            raise forms.ValidationError({"text": str(mistake)}) from mistake

    def _file(self) -> Choice:
        limits = settings.LIMITS
        if upload := self.cleaned_data["file"]:
            text = decode_given(upload.read(limits.standards_bytes + 1), upload.name, limits)
            # A browser forgets an upload, so a file with a mistake comes back as text to mend.
            self.data = {"source": _FILE, "text": text}
            return Choice(upload.name, text)
        text = decode_given(self.cleaned_data["text"].encode(), "The text", limits)
        return Choice(self._current.name if self._current and self._current.text else _PASTED, text)
