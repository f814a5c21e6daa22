"""Gathers what a review package is written from, and writes it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from reviewhub.analysis.outline.reading import outline_of
from reviewhub.analysis.report import Report
from reviewhub.analysis.roadmap.aligning import Named
from reviewhub.analysis.secrets import Masker, masked_throughout
from reviewhub.cli.review import package_folder
from reviewhub.cli.review.roadmap import alignment_of, read_issue
from reviewhub.cli.review.subject import Subject
from reviewhub.cli.review.threads import threads_of
from reviewhub.cli.streams import tell
from reviewhub.limits import Limits
from reviewhub.reports.package.files import as_files
from reviewhub.reports.package.materials import Materials, Pull
from reviewhub.reports.package.names import README


def prepare(folder: Path, issue_files: Sequence[Path], limits: Limits) -> Callable[[Report, Subject], None]:
    """Refuses a bad folder or file now, and gives the function that writes the package."""
    package_folder.check(folder)
    issues = [read_issue(path, limits) for path in dict.fromkeys(issue_files)]
    return partial(_write, folder, issues, limits)


def _write(folder: Path, issues: Sequence[Named], limits: Limits, report: Report, subject: Subject) -> None:
    outline, threads = outline_of(subject.change, limits), threads_of(subject)
    materials = Materials(
        report=report,
        outline=outline,
        alignment=alignment_of(subject, outline, issues, report.findings),
        threads=None if threads is None else tuple(threads),
        pull=_pull(subject),
    )
    # Before the text is written, because escaping and shortening would disguise a secret.
    package_folder.save(folder, as_files(masked_throughout(materials, Masker(subject.texts))))
    tell(f"Wrote the review package. Start with {folder / README}.")


def _pull(subject: Subject) -> Pull | None:
    pull, description = subject.pull, subject.change.description
    if not (pull and description):
        return None
    return Pull(
        repository=pull.full_name,
        number=pull.number,
        title=description.title,
        author=pull.author,
        url=pull.url,
    )
