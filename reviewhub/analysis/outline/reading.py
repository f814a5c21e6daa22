from reviewhub.analysis.change import Change
from reviewhub.analysis.outline.values import Outline
from reviewhub.limits import Limits


def outline_of(change: Change, limits: Limits) -> Outline:
    """Never raises: what cannot be read is named in `gaps`."""
    return Outline(gaps=("The public API was not read.",))
