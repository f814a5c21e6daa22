"""The merge decision, which is the report's assessment in other words, and what it leaves out."""

from collections.abc import Iterator

from reviewhub.analysis.paths import Language, language_of
from reviewhub.analysis.report import Readiness, Report
from reviewhub.analysis.wording import count

ONLY_PEOPLE_APPROVE = "This follows from the findings alone, not from CI or reviews. Only people approve."

_DECISIONS = {
    Readiness.NO: "Do not merge yet",
    Readiness.WITH_FIXES: "Merge only after fixes",
    Readiness.INCOMPLETE: "Undecided: the review is incomplete",
    Readiness.YES: "Can be merged once people approve",
}


def decision(report: Report) -> str:
    assessment = report.assessment
    return " ".join([f"**{_DECISIONS[assessment.ready]}.**", assessment.reason, *_blind_spots(report)])


def _blind_spots(report: Report) -> Iterator[str]:
    if not report.validation.ran:
        yield "No rule ran."
    elif unparsed := unparsed_code(report):
        yield unparsed


def unparsed_code(report: Report) -> str:
    """The rules' silence says little about C++, say."""
    files = sum(language_of(file.path) is Language.OTHER_CODE for file in report.files if file.added)
    return f"The rules read {count(files, 'file')} of code other than Python as text only." if files else ""
