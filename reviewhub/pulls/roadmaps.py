"""A stored pull request against its issues, with what reviewers have corrected."""

from collections.abc import Sequence
from dataclasses import replace

from reviewhub.analysis.outline.values import Outline
from reviewhub.analysis.report import Finding
from reviewhub.analysis.roadmap.aligning import Named, align, heading_for
from reviewhub.analysis.roadmap.references import TOO_MANY, issues_named
from reviewhub.analysis.roadmap.values import Alignment, Item, Progress, StrayCorrection
from reviewhub.analysis.roadmap.work import Work
from reviewhub.git.diff import FileStatus
from reviewhub.pulls import analyses
from reviewhub.pulls.issue_progress import FROM_GIT
from reviewhub.pulls.issues import home_of
from reviewhub.pulls.masking import masker_for
from reviewhub.pulls.models import ChangedFile, Issue, IssueLink, LinkSearch, PullRequest, RoadmapCorrection


def alignment_of(pull: PullRequest, outline: Outline, findings: Sequence[Finding] | None = None) -> Alignment:
    """It loads the current findings unless it is given them."""
    links = list(pull.issue_links.shown().select_related("issue"))
    notes = _notes_on(pull, links)
    if not links:
        return Alignment(notes=tuple(notes))
    if findings is None:
        findings = [finding.as_value() for finding in analyses.current_findings(pull)]
    files = ChangedFile.objects.filter(revision=pull.revision_id).values_list("path", "status")
    work = Work(
        title=pull.title,
        body=pull.body,
        number=None if pull.is_branch else pull.number,
        home=home_of(pull.repository),
        files={path: FileStatus(status) for path, status in files} if pull.is_analysed else None,
        outline=outline,
        findings=tuple(findings),
    )
    return _corrected(align(work, [_named(pull, link) for link in links], notes), pull)


def _notes_on(pull: PullRequest, links: list[IssueLink]) -> list[str]:
    search = LinkSearch.objects.filter(pull=pull).first()
    if search is None and issues_named(pull.title, pull.body, home_of(pull.repository)):
        return ["The issues that it names have not been looked up yet."]
    notes = [f"{link} may be out of date. {link.problem}" for link in links if link.issue and link.problem]
    return [*notes, TOO_MANY] if search and search.has_more else notes


def _named(pull: PullRequest, link: IssueLink) -> Named:
    repository = pull.repository
    site = home_of(repository).site if repository.is_on_github else ""
    roadmap = heading_for(link.reference, site, repository.full_name, closes=link.closes and pull.is_open)
    if not (issue := link.issue):
        return Named(replace(roadmap, problem=roadmap.problem or link.problem or _why_unread(pull)))
    mask = masker_for(pull)  # The issue may repeat, bare, a secret that the pull request gave away.
    return Named(
        replace(roadmap, title=mask(issue.title), is_closed=issue.state == Issue.State.CLOSED),
        mask(issue.body),
    )


def _why_unread(pull: PullRequest) -> str:
    if not pull.repository.is_on_github:
        return FROM_GIT
    return "It has not been read yet." if pull.is_open else "Issues are read only for open pull requests."


def _corrected(alignment: Alignment, pull: PullRequest) -> Alignment:
    given = pull.roadmap_corrections.select_related("event__actor").order_by("pk")
    unused: dict[tuple[int | None, str], RoadmapCorrection] = {
        (each.issue_number, each.item_key): each for each in given
    }
    roadmaps = []
    for roadmap in alignment.roadmaps:
        phases = []
        for phase in roadmap.phases:
            items = (
                _as_corrected(item, unused.pop((roadmap.number, item.key), None)) for item in phase.items
            )
            phases.append(replace(phase, items=tuple(items)))
        roadmaps.append(replace(roadmap, phases=tuple(phases)))
    # One for an issue that cannot be read just now may yet apply again.
    readable = {roadmap.number for roadmap in roadmaps if not roadmap.problem}
    strays = tuple(
        StrayCorrection(
            issue=each.issue_number, key=each.item_key, text=each.event.subject, by=str(each.event.actor)
        )
        for each in unused.values()
        if each.issue_number in readable
    )
    return replace(alignment, roadmaps=tuple(roadmaps), stray_corrections=strays)


def _as_corrected(item: Item, correction: RoadmapCorrection | None) -> Item:
    if correction is None:
        return item
    return replace(
        item,
        progress=Progress(correction.progress),
        uncorrected=item.progress,
        is_inferred=False,
        corrected_by=str(correction.event.actor),
        note=correction.event.text,
    )
