"""A review package's materials, from what is stored."""

from django.conf import settings

from reviewhub.analysis.report import Report
from reviewhub.pulls import analyses
from reviewhub.pulls.models import PullRequest
from reviewhub.pulls.outlines import load_outline
from reviewhub.pulls.roadmaps import alignment_of
from reviewhub.pulls.threads import threads_of
from reviewhub.reports.package.materials import Materials, Pull


def materials_of(pull: PullRequest, site: str) -> Materials | None:
    """None until its head is analysed."""
    report = analyses.load_report(pull, analyses.current_findings(pull))
    return materials_around(report, pull, site) if report else None


def materials_around(report: Report, pull: PullRequest, site: str) -> Materials:
    """A pull request that is not on GitHub is linked to at `site`, which is ours."""
    repository, outline = pull.repository, load_outline(pull)
    own_page = (settings.PUBLIC_URL or site.rstrip("/")) + pull.get_absolute_url()
    return Materials(
        report=report,
        outline=outline,
        alignment=alignment_of(pull, outline, report.findings),
        threads=tuple(threads_of(pull)),
        lacks_github_threads=not (repository.reads_reviews and pull.has_all_reviews),
        pull=Pull(
            repository=repository.full_name,
            number=pull.number,
            title=pull.title,
            author=str(pull.author or ""),
            url=pull.github_url or own_page,
            is_on_github=repository.is_on_github,
        ),
    )
