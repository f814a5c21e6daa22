"""The forms for ReviewHub's own credentials. Their fields are named as the settings are."""

import re

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from django import forms

from reviewhub.accounts.site import Credential
from reviewhub.operations.safety import SHORTEST_WEBHOOK_SECRET
from reviewhub.web.forms import AS_TYPED, Form

_ONE_WORD = re.compile(r"\A[\x21-\x7e]+\Z")


def _word(label: str, help_text: str = "", *, is_secret: bool = True, min_length: int = 1) -> forms.Field:
    return forms.RegexField(
        _ONE_WORD,
        strip=True,
        label=label,
        help_text=help_text,
        min_length=min_length,
        max_length=1_000,
        error_messages={"invalid": "It holds a space or an unusual character. Copy it again."},
        widget=(forms.PasswordInput if is_secret else forms.TextInput)(AS_TYPED),
    )


class _SecretText(forms.Textarea):
    def format_value(self, value: object) -> None:
        """A refused form does not show it again."""


class CredentialForm(Form):
    credential: Credential


class TokenForm(CredentialForm):
    credential = Credential.GITHUB
    GITHUB_TOKEN = _word("Token", "Fine-grained, with read access to Contents, Pull requests and Issues.")


class AppForm(CredentialForm):
    credential = Credential.GITHUB
    GITHUB_APP_ID = _word("App ID", is_secret=False)
    GITHUB_APP_KEY = forms.CharField(
        label="Private key",
        help_text="The whole text of the .pem file that GitHub made.",
        max_length=20_000,
        widget=_SecretText({"rows": 3, **AS_TYPED}),
    )

    def clean_GITHUB_APP_KEY(self) -> str:  # noqa: N802
        key = "\n".join(
            self.cleaned_data["GITHUB_APP_KEY"].removeprefix("\ufeff").replace("\\n", "\n").splitlines()
        )
        try:
            loaded = load_pem_private_key(key.encode(), password=None)
        except (TypeError, ValueError, UnsupportedAlgorithm):
            raise forms.ValidationError("This is no private key. Paste it from BEGIN to END.") from None
        if not isinstance(loaded, RSAPrivateKey):
            raise forms.ValidationError("This is another kind of key. Paste the one that GitHub made.")
        return key


class SignInForm(CredentialForm):
    credential = Credential.SIGN_IN
    GITHUB_CLIENT_ID = _word("Client ID", is_secret=False)
    GITHUB_CLIENT_SECRET = _word("Client secret")


class WebhookForm(CredentialForm):
    credential = Credential.WEBHOOK
    WEBHOOK_SECRET = _word(
        "Secret",
        f"At least {SHORTEST_WEBHOOK_SECRET} characters, and the same as on GitHub.",
        min_length=SHORTEST_WEBHOOK_SECRET,
    )


FORMS: dict[str, type[CredentialForm]] = {
    "token": TokenForm,
    "app": AppForm,
    "sign_in": SignInForm,
    "webhook": WebhookForm,
}
