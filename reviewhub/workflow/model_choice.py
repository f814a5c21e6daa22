"""What an admin chooses about a model, and the endpoint that comes of it."""

from dataclasses import dataclass, field, fields
from typing import Self

from reviewhub.accounts import encryption
from reviewhub.clients.model import Endpoint, ModelError
from reviewhub.pulls.models import ModelSetup, Stage

STAGES = (Stage.NEEDS_REVIEWER, Stage.IN_REVIEW, Stage.RE_REVIEW, Stage.READY_FOR_COMMITTER, Stage.APPROVED)
KEY_IS_LOST = "The model's key was stored with another secret key. An admin must enter it again."


@dataclass(frozen=True, kw_only=True)
class ModelChoice:
    url: str = ""
    name: str = ""
    context_tokens: int = Endpoint.context_tokens
    timeout_seconds: int = Endpoint.timeout_seconds
    daily_tokens: int = 1_000_000
    stages: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, setup: ModelSetup | None) -> Self:
        return cls(**{each.name: getattr(setup, each.name) for each in fields(cls)}) if setup else cls()

    @property
    def in_words(self) -> dict[str, str]:
        return {
            "Model's address": self.url or "none",
            "Model": self.name or "none",
            "Tokens a request": f"{self.context_tokens:,}",
            "Seconds a reply": f"{self.timeout_seconds:,}",
            "Tokens a day": f"{self.daily_tokens:,}",
            "Model reviews unasked": ", ".join(Stage(stage).label for stage in self.stages) or "never",
        }


def has_lost_key(setup: ModelSetup) -> bool:
    return bool(setup.encrypted_key) and setup.key_id != encryption.key_id()


def endpoint_of(setup: ModelSetup) -> Endpoint:
    if has_lost_key(setup):
        raise ModelError(KEY_IS_LOST)
    return Endpoint(
        url=setup.url,
        model=setup.name,
        key=encryption.decrypt(setup.encrypted_key) if setup.encrypted_key else "",
        context_tokens=setup.context_tokens,
        timeout_seconds=setup.timeout_seconds,
    )
