from collections.abc import Sequence
from pathlib import Path

from reviewhub.analysis.outline.values import Outline
from reviewhub.analysis.roadmap.values import Alignment
from reviewhub.cli.review.subject import Subject
from reviewhub.limits import Limits


def alignment_of(subject: Subject, outline: Outline, issues: Sequence[Path], limits: Limits) -> Alignment:
    return Alignment()
