from reviewhub.analysis.outline.values import Outline
from reviewhub.analysis.roadmap.values import Alignment
from reviewhub.pulls.models import PullRequest


def alignment_of(pull: PullRequest, outline: Outline) -> Alignment:
    return Alignment()
