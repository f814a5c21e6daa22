"""Which issue a duplicate may be closed in favour of."""

from django.db.models import Q

from reviewhub.pulls import overlay
from reviewhub.pulls.models import Event, Issue, Repository


def number_in(closing: Event) -> int:
    return int(closing.subject.removeprefix("#"))


def original_of(issue: Issue) -> int | None:
    """Its number, while the issue stays closed as a duplicate by someone's action here."""
    closing = overlay.last_closing_or_reopening(issue) if issue.state == Issue.State.CLOSED else None
    return number_in(closing) if closing and closing.kind == Event.Kind.CLOSED_AS_DUPLICATE else None


def lock_with(issue_id: int, original: int) -> Issue:
    """Both, in a fixed order, so that two people cannot each close one in favour of the other."""
    siblings = Issue.objects.filter(repository__issues=issue_id)
    both = siblings.filter(Q(pk=issue_id) | Q(number=original)).order_by("pk")
    return {pk: Issue.objects.locked(pk) for pk in both.values_list("pk", flat=True)}[issue_id]


def why_not_original(issue: Issue, number: int) -> str | None:
    """A duplicate is never an original, so no chain of duplicates can come round to its start."""
    repository = issue.repository
    if number == issue.number:
        return f"{issue} cannot be a duplicate of itself. Name another issue."
    original = repository.issues.filter(number=number).first()
    if original is None:
        return _why_not_unread(repository, number)
    if original.state == Issue.State.GONE:
        return f"{original} was deleted or moved. Name another issue."
    if (first := original_of(original)) == issue.number:
        return f"{original} was closed as a duplicate of this issue, so nothing would be left."
    if first:
        return f"{original} is itself a duplicate of #{first}. Name that one."
    if original.closing_reason == Issue.ClosingReason.DUPLICATE:
        return f"{original} is itself closed as a duplicate. Name the issue that it repeats."
    return None


def _why_not_unread(repository: Repository, number: int) -> str | None:
    """We do not read issues that were closed long ago. GitHub is asked about it before anything is sent."""
    if repository.pulls.filter(number=number).exists():
        return f"#{number} is a pull request. Name an issue."
    if repository.is_on_github and number > 0 and repository.issues.filter(number__gt=number).exists():
        return None
    return f"{repository} has no issue #{number}. Check the number."
