from reviewhub.analysis.report import Report
from reviewhub.analysis.standards import Standards
from reviewhub.cli.review.subject import Subject
from reviewhub.limits import Limits


def set_against(
    revision: str, report: Report, subject: Subject, standards: Standards, limits: Limits
) -> Report:
    raise NotImplementedError
