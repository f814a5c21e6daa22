"""Where an issue stands, as conditions for the database."""

from collections.abc import Callable
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from reviewhub.pulls.models import (
    Escalation,
    Event,
    Issue,
    IssueLink,
    Label,
    LabelSuggestion,
    LikelyOriginal,
    PersonSuggestion,
    PullRequest,
)

Has = Callable[[QuerySet[Any]], Q]
Labelling = Issue.labels.through
Assigning = Issue.assignees.through

# Templates put a label on everything, so only these two kinds say whether anyone has looked.
_ASKS_FOR_TRIAGE = r"(needs?|pending|awaiting|un|not).?triage|^triage$"
_GIVES_A_VERDICT = (
    r"(^|[^a-z0-9])(triaged|accepted|confirmed|wontfix|invalid|priority|p[0-4]"
    r"|good.first.issue|help.wanted|needs.(more.)?(info|information|repro|reproduction))([^a-z0-9]|$)"
)


def has(rows: QuerySet[Any]) -> Q:
    """One pass over the rows, which suits a whole queue."""
    return Q(pk__in=rows.filter(issue__isnull=False).values("issue"))


def has_own(rows: QuerySet[Any]) -> Q:
    """The same by a look-up for each issue, which suits one page."""
    return Q(Exists(rows.filter(issue=OuterRef("pk"))))


def is_advised(rows: QuerySet[Any]) -> Q:
    """Advice on a closed issue is left over."""
    return Q(state=Issue.State.OPEN) & has(rows)


def fixes(*states: PullRequest.State) -> QuerySet[IssueLink]:
    """Unless told otherwise, all but those that were closed unmerged."""
    wanted = states or (PullRequest.State.OPEN, PullRequest.State.MERGED)
    return IssueLink.objects.filter(closes=True, pull__state__in=wanted)


def likenesses() -> QuerySet[LikelyOriginal]:
    """Those that nobody has denied. Advice lags a moment behind what people do, and so do the next two."""
    return LikelyOriginal.objects.standing()


def label_suggestions() -> QuerySet[LabelSuggestion]:
    taken = Labelling.objects.filter(issue=OuterRef("issue"), label=OuterRef("label"))
    return LabelSuggestion.objects.filter(~Exists(taken))


def person_suggestions() -> QuerySet[PersonSuggestion]:
    taken = Assigning.objects.filter(issue=OuterRef("issue"), person=OuterRef("person"))
    return PersonSuggestion.objects.filter(~Exists(taken))


def is_escalated(has: Has = has) -> Q:
    return Q(state=Issue.State.OPEN) & has(Escalation.objects.open())


def needs_triage(has: Has = has) -> Q:
    """Nobody has taken it up, or the project's own label says so."""
    labelled_here = Event.objects.filter(kind=Event.Kind.LABELED, issue__labels__name=F("subject"))
    is_taken_up = (
        has(Assigning.objects.all())
        | has(fixes())
        | has(Escalation.objects.exclude(outcome__kind=Event.Kind.ESCALATION_WITHDRAWN))
        | has(labelled_here)
        | has(_labellings_like(_GIVES_A_VERDICT))
    )
    return Q(state=Issue.State.OPEN) & (~is_taken_up | has(_labellings_like(_ASKS_FOR_TRIAGE)))


def _labellings_like(pattern: str) -> QuerySet[Any]:
    """The pattern is tried once on each label, not once on each issue."""
    return Labelling.objects.filter(label__in=Label.objects.filter(name__iregex=pattern))
