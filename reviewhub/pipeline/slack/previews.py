"""What each kind of message would look like today. It needs no webhook, and stores nothing."""

from dataclasses import dataclass
from datetime import timedelta, tzinfo

from django.db.models import QuerySet
from django.utils import timezone

from reviewers.models import Nomination, Person, Thresholds
from reviewers.nominating import Evidence, Support, Supporter
from reviewers.rule_of_thumb import Progress, Tally
from reviewhub.clients.slack import Message, fitted
from reviewhub.pipeline.slack import digest, nominations, notices
from reviewhub.pipeline.slack.links import Links
from reviewhub.pulls.models import Event, Expedite, PullRequest, SlackMessage, Stage, Stance

Kind = SlackMessage.Kind

_CASE = (
    "Found the race in the scheduler that two of us had missed.",
    "Argued for the smaller fix, and was right.",
    "Says what must change, and what is only taste.",
    "Wrote half of the contributing guide.",
)
_EXAMPLES = {
    Kind.READY: {
        "kind": Event.Kind.MARKED_READY,
        "text": "I ran it on two GPUs. The new test fails without it.",
    },
    Kind.EXPEDITED: {"kind": Event.Kind.EXPEDITED, "text": "The release waits for this."},
    Kind.QUESTION: {"kind": Event.Kind.ESCALATED, "subject": "Core", "text": "Should this be public API?"},
}


@dataclass(frozen=True)
class Preview:
    title: str
    message: Message
    is_made_up: bool = False


def previews(links: Links, zone: tzinfo) -> list[Preview]:
    return [
        Preview("Today’s digest", fitted(digest.today(links, zone))),
        *(_of_notice(kind, events.last(), links) for kind, events in _real_events(links).items()),
        _of_nomination(links),
    ]


def _real_events(links: Links) -> dict[Kind, QuerySet[Event]]:
    repository = links.repository
    ready = repository.pulls.open().filter(stage=Stage.READY_FOR_COMMITTER)
    approvals = Stance.objects.filter(pull__in=ready, kind=Stance.Kind.APPROVAL)
    expedites = Expedite.objects.in_force().filter(pull__in=repository.pulls.open())
    events = Event.objects.select_related("pull__author", "issue__author", "actor", "person", "review")
    return {
        Kind.READY: events.filter(review__in=approvals.values("review")),
        Kind.EXPEDITED: events.filter(pk__in=expedites.values("event")),
        Kind.QUESTION: events.filter(pull__in=repository.pulls.open(), kind=Event.Kind.ESCALATED),
    }


def _of_notice(kind: Kind, event: Event | None, links: Links) -> Preview:
    if event:
        return Preview(kind.label, fitted(notices.one(kind, event, links)))
    pull = PullRequest(
        number=1, title="Free a block when its last user ends", author=Person(handle="an-author")
    )
    until = {"subject": str(timezone.localdate() + timedelta(days=3))} if kind == Kind.EXPEDITED else {}
    event = Event(pull=pull, actor=Person(handle="a-reviewer"), **_EXAMPLES[kind], **until)
    return Preview(kind.label, fitted(notices.one(kind, event, links)), is_made_up=True)


def _of_nomination(links: Links) -> Preview:
    """Never a real one: an admin need not be a committer."""
    rule = Thresholds.rule_of(links.repository.roster)
    support = Support(
        [Supporter(1, "a-committer", "North Labs"), Supporter(2, "another", "South University")]
    )
    evidence = Evidence(Progress(Tally(rule.merged + 3, rule.reviewed + 4), rule), support, [], [], [])
    case = list(zip(Nomination.HEADS.values(), _CASE, strict=True))
    url = links.url(links.repository.get_absolute_url())
    return Preview(
        "Nomination", fitted(nominations.notice(Kind.SECONDED, "a-contributor", case, evidence, url)), True
    )
