"""People's word on what a pull request does for the items of its issues."""

from django.db import transaction

from reviewers.models import Person
from reviewhub.analysis.outline.values import Outline
from reviewhub.analysis.roadmap.values import Item, Progress
from reviewhub.pulls.models import Event, PullRequest
from reviewhub.pulls.roadmaps import alignment_of
from reviewhub.workflow.actions.steps import begin, clean_name, record, written
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Missing

_BECOMES = " → "


@transaction.atomic
def correct(
    pull_id: int,
    *,
    actor: Person,
    issue: int,
    key: str,
    progress: Progress,
    note: str = "",
    seen_head: str | None = None,
) -> None:
    """It holds whatever the evidence says, now or later."""
    pull = begin(pull_id, actor, Policy.why_not_correct_roadmap, seen_head)
    note = written(pull, note)
    item = _find(pull, issue, key)
    if (item.corrected_by, item.progress, item.note) != (str(actor), progress, note):
        subject = f"{item.text}{_BECOMES}{progress.label.lower()}"
        event = record(pull, Event.Kind.ROADMAP_CORRECTED, actor, subject=subject, text=note)
        pull.roadmap_corrections.update_or_create(
            issue_number=issue, item_key=key, defaults={"progress": progress, "event": event}
        )


@transaction.atomic
def take_back(pull_id: int, *, actor: Person, issue: int, key: str, seen_head: str | None = None) -> None:
    """Even if the issue no longer has the item."""
    pull = begin(pull_id, actor, Policy.why_not_correct_roadmap, seen_head)
    given = pull.roadmap_corrections.filter(issue_number=issue, item_key=clean_name(key)).first()
    if given is None:
        _find(pull, issue, key)
        return
    given.delete()
    text = given.event.subject.rpartition(_BECOMES)[0]
    record(pull, Event.Kind.ROADMAP_CORRECTED, actor, subject=f"{text}{_BECOMES}as the evidence says")


def _find(pull: PullRequest, issue: int, key: str) -> Item:
    roadmaps = alignment_of(pull, Outline(), findings=()).roadmaps
    for item in (item for roadmap in roadmaps if roadmap.number == issue for item in roadmap.items):
        if item.key == key:
            return item
    raise Missing(f"#{issue} has no such item, or {pull} no longer names it. It may have been reworded.")
