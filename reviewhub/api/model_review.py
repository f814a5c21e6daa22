"""Asking a model, and vouching for what it found."""

from ninja import Router

from reviewhub.api import inputs
from reviewhub.api.acting import ACTED, FINDING, At, act
from reviewhub.api.auth import PersonRequest
from reviewhub.api.lookups import PULL, Json
from reviewhub.workflow.actions import model_reviews

router = Router(tags=["model"])


@router.post(PULL + "/model-review", response=ACTED)
def ask_model(request: PersonRequest, at: At, data: inputs.MaybeSeen | None = None) -> Json:
    """Answers at once. `model_review.state` is `waiting` until the model has read the head."""
    return act(request, at, model_reviews.ask, seen_head=data and data.head)


@router.post(FINDING + "/confirm", response=ACTED)
def confirm_finding(request: PersonRequest, at: At, fingerprint: str) -> Json:
    """A model's finding counts only after this."""
    return act(request, at, model_reviews.confirm, fingerprint=fingerprint)


@router.delete(FINDING + "/confirm", response=ACTED)
def unconfirm_finding(request: PersonRequest, at: At, fingerprint: str) -> Json:
    return act(request, at, model_reviews.unconfirm, fingerprint=fingerprint)
