from reviewhub.analysis.outline.values import Outline
from reviewhub.pulls.models import PullRequest, Revision


def store_outline(pull: PullRequest, revision: Revision, outline: Outline) -> None:
    """The caller holds the lock."""


def load_outline(pull: PullRequest) -> Outline:
    """Of the current revision."""
    return Outline(gaps=("The public API was not read.",))
