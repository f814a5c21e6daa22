"""Stores issues, and which of them each pull request names."""

from collections.abc import Collection, Iterable
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewers.models import Person
from reviewhub.analysis.likeness.wording import is_umbrella
from reviewhub.analysis.roadmap.aligning import GONE
from reviewhub.analysis.roadmap.references import MOST_ISSUES, Home, Reference, in_order, issues_named
from reviewhub.analysis.secrets import Masker
from reviewhub.pulls import issue_overlay, likenesses, work
from reviewhub.pulls.models import Issue, IssueLink, LinkSearch, PullRequest, Repository

_MOST_CANDIDATES = 500


def home_of(repository: Repository) -> Home:
    return Home(settings.GITHUB_URL, (repository.full_name, repository.former_name))


@transaction.atomic
def store_issue(
    repository: Repository,
    number: int,
    title: str,
    body: str,
    *,
    author: Person | None = None,
    is_open: bool = True,
    created_at: datetime | None = None,
    updated_at: datetime | None = None,
    closed_at: datetime | None = None,
    closing_reason: str = "",
    labels: Iterable[str] = (),
    assignees: Iterable[Person] = (),
    comment_count: int | None = None,
    github_id: int | None = None,
) -> Issue:
    """For any source, and before or after the pull requests that name it. Advice on it follows."""
    mask, now = Masker([title, body]), timezone.now()
    times = {"created_at": created_at or now, "updated_at": updated_at or now}
    row, _ = repository.issues.get_or_create(number=number, defaults=times)
    issue = Issue.objects.locked(row.pk)
    text_before, standing_before = (issue.title, issue.body), _standing(issue)
    facts = {
        **times,
        "title": mask(title),
        "body": mask(body),
        "author": author,
        "state": Issue.State.OPEN if is_open else Issue.State.CLOSED,
        "closed_at": closed_at,
        "closing_reason": "" if is_open else closing_reason,
        "comment_count": comment_count,
        "github_id": github_id,
        "last_seen_at": now,
    }
    for name, value in facts.items():
        setattr(issue, name, value)
    issue_overlay.lay_over(issue, labels, assignees)

    is_reworded = (issue.title, issue.body) != text_before
    if is_reworded or _standing(issue) != standing_before:
        issue.needs_advice, issue.needs_indexing = True, issue.needs_indexing or is_reworded
        work.request_advice_on_issues(repository)
    issue.save()
    IssueLink.objects.within(repository).filter(number=number).update(issue=issue, problem="", checked_at=now)
    if is_umbrella(issue.title, issue.body) != is_umbrella(*text_before):
        likenesses.request_judging(repository.pulls.filter(issue_links__issue=issue))
    return issue


def _standing(issue: Issue) -> tuple[object, ...]:
    """What advice depends on, besides the text."""
    return issue.state, issue.author_id, set(issue.labels.all()), set(issue.assignees.all())


@transaction.atomic
def advise_again(issue: Issue) -> None:
    """After a change made here to its labels or state."""
    Issue.objects.filter(pk=issue.pk).update(needs_advice=True)
    issue.needs_advice = True
    work.request_advice_on_issues(issue.repository)


@transaction.atomic
def note_no_issue(repository: Repository, number: int, *, is_pull: bool) -> None:
    """What was deleted or moved away may have been so for a reason, so its text goes."""
    for issue in repository.issues.present().filter(number=number).select_for_update(no_key=True):
        issue.state, issue.title, issue.body, issue.needs_indexing = Issue.State.GONE, "", "", True
        issue.save()
        for rows in (issue.areas, issue.suggested_labels, issue.suggested_people, issue.likely_originals):
            rows.all().delete()
        repository.issues.filter(likely_originals__original=issue).update(needs_advice=True)
        issue.likely_repeats.all().delete()
        issue.labels.clear()
        issue.assignees.clear()
        work.request_advice_on_issues(repository)
    links = IssueLink.objects.within(repository).filter(number=number)
    if is_pull:
        likenesses.request_judging(repository.pulls.filter(issue_links__in=links))
    links.update(issue=None, is_pull=is_pull, problem="" if is_pull else GONE, checked_at=timezone.now())


@transaction.atomic
def follow_links(pull: PullRequest, linked: Collection[Reference] | None = None) -> None:
    """Bring its links into line with its text, and with what GitHub has `linked` if that was just read."""
    stored = {link.reference: link for link in pull.issue_links.all()}
    times = {"in_text_at": pull.last_seen_at}
    if linked is None:
        linked = [reference for reference, link in stored.items() if link.is_linked]
    else:
        times["on_github_at"] = pull.last_seen_at
    wanted = in_order(_named_by(pull), linked)
    if dict(wanted[:MOST_ISSUES]) != {reference: link.closes for reference, link in stored.items()}:
        likenesses.request_judging(PullRequest.objects.filter(pk=pull.pk))
    for position, (reference, closes) in enumerate(wanted[:MOST_ISSUES]):
        link = stored.pop(reference, None) or _new_link(pull, reference)
        facts = (position, closes, reference in linked)
        if facts != (link.position, link.closes, link.is_linked):
            link.position, link.closes, link.is_linked = facts
            link.save(update_fields=["position", "closes", "is_linked"] if link.pk else None)
    pull.issue_links.filter(pk__in=[link.pk for link in stored.values()]).delete()
    LinkSearch.objects.update_or_create(pull=pull, defaults={**times, "has_more": len(wanted) > MOST_ISSUES})


def _named_by(pull: PullRequest) -> dict[Reference, bool]:
    """Without the pull requests that we know."""
    named = issues_named(pull.title, pull.body, home_of(pull.repository))
    if not pull.is_branch:
        numbers = [each.number for each in named if not each.repository][:_MOST_CANDIDATES]
        for number in pull.repository.pulls.filter(number__in=numbers).values_list("number", flat=True):
            del named[Reference("", number)]
    return named


def _new_link(pull: PullRequest, reference: Reference) -> IssueLink:
    link = IssueLink(pull=pull, other_repository=reference.repository, number=reference.number)
    if not reference.repository:
        link.issue = pull.repository.issues.present().filter(number=reference.number).first()
        link.checked_at = link.issue.last_seen_at if link.issue else None
    return link
