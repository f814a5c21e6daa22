"""Keeps the outline of each revision, and reads it back."""

from pydantic import TypeAdapter

from reviewhub.analysis.outline.values import Outline
from reviewhub.pulls.masking import mask_fields, masker_for
from reviewhub.pulls.models import PullRequest, Revision, StoredOutline

_OUTLINE = TypeAdapter(Outline)


def store_outline(pull: PullRequest, revision: Revision, outline: Outline) -> None:
    """The caller holds the lock."""
    stored = StoredOutline(
        revision=revision, content=_OUTLINE.dump_python(outline, mode="json", exclude_defaults=True)
    )
    mask_fields(stored, ["content"], masker_for(pull))
    stored.save()


def load_outline(pull: PullRequest) -> Outline:
    """Of the current revision."""
    if stored := StoredOutline.objects.filter(revision=pull.revision_id).first():
        return _OUTLINE.validate_python(stored.content)
    return Outline(gaps=("The public API was not read.",), knows_tests=False)
