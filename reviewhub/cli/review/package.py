from collections.abc import Sequence
from pathlib import Path

from reviewhub.analysis.report import Report
from reviewhub.cli.review.subject import Subject
from reviewhub.limits import Limits


def write(folder: Path, report: Report, subject: Subject, issues: Sequence[Path], limits: Limits) -> None:
    raise NotImplementedError
