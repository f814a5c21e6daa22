from dataclasses import dataclass
from http import HTTPStatus

from reviewhub.web.pull_page.forms import ActionForm


@dataclass(frozen=True)
class Refusal:
    """A form that changed nothing, as it was sent."""

    action: str  # The name of its URL.
    form: ActionForm
    reason: str
    status: HTTPStatus
