"""What the routes that act on a pull request share."""

from collections.abc import Callable
from typing import Any

from ninja import Path

from reviewhub.api import schemas
from reviewhub.api.auth import PersonRequest
from reviewhub.api.lookups import PULL, Json, PullPath, detail

At = Path[PullPath]
ACTED = {200: schemas.PullDetail, frozenset({401, 403, 404, 409, 422}): schemas.Refusal}
FINDING = PULL + "/findings/{fingerprint}"


def act(request: PersonRequest, at: PullPath, action: Callable[..., object], **arguments: Any) -> Json:
    pull_id = at.pull_id(request.auth)
    action(pull_id, actor=request.auth, **arguments)
    return detail(pull_id, request.auth)
