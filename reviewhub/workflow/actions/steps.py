"""The steps that actions on a pull request or an issue share."""

from datetime import datetime, timedelta
from typing import Any, Literal

from django.conf import settings
from django.utils import timezone

from reviewers.models import Person
from reviewhub.analysis.secrets import mask
from reviewhub.pulls import issues, work
from reviewhub.pulls.masking import masked
from reviewhub.pulls.models import Event, Origin, PullRequest, Topic
from reviewhub.pulls.models.topics import head_of
from reviewhub.workflow import outbox
from reviewhub.workflow.policy import Check, Policy
from reviewhub.workflow.refusals import Invalid, Outdated, forbid
from reviewhub.workflow.staging import restage

LONGEST_NAME = 250

Doer = Person | Literal[Origin.AUTOMATIC]


def begin(pull_id: int, actor: Person, why_not: Check, seen_head: str | None) -> PullRequest:
    """Lock the pull request, once sure that the actor may act on it and saw it as it is."""
    pull = PullRequest.objects.locked(pull_id)
    forbid(why_not(Policy.of(actor, pull.repository), pull))
    check_head(pull, seen_head)
    return pull


def check_head(pull: PullRequest, seen_head: str | None) -> None:
    if seen_head is None or seen_head.lower() == pull.head:
        return
    if seen_head and pull.head.startswith(seen_head.lower()):
        # An author can make a second commit with the same short id.
        raise Invalid(f"`head` must be the whole commit id, all {len(pull.head)} characters of it.")
    raise Outdated(f"{pull} has changed since you looked: its head is now {pull.head[:8]}. Read it first.")


def clean(text: str, *, if_empty: str | None = None) -> str:
    """What a person wrote, ready to store. `if_empty` is the refusal when something must be said."""
    text = text.replace("\r\n", "\n").strip()
    if not text and if_empty:
        raise Invalid(if_empty)
    if len(text) > (limit := settings.LIMITS.note_characters):
        raise Invalid(f"The text has {len(text):,} characters, and the most is {limit:,}. Shorten it.")
    if "\0" in text or text.encode(errors="replace").decode() != text:
        raise Invalid("The text holds a character that cannot be stored. Paste it again as plain text.")
    return text


def clean_name(text: str, *, if_empty: str | None = None) -> str:
    """A handle, a label or the like, ready to look up."""
    name = clean(text, if_empty=if_empty)
    if len(name) > LONGEST_NAME:
        raise Invalid(f"Nothing here has a name of {len(name):,} characters. Check it.")
    return name


def written(topic: Topic, text: str, *, if_empty: str | None = None) -> str:
    """Prose, clean and with no credential in it."""
    text = clean(text, if_empty=if_empty)
    return masked(topic, text) if isinstance(topic, PullRequest) else mask(text)


def check_end(until: datetime, longest: timedelta) -> None:
    if not timezone.now() < until <= timezone.now() + longest + timedelta(days=1):
        raise Invalid(f"Choose a time in the next {longest.days} days.")


def is_repeat(topic: Topic, kind: Event.Kind, actor: Person, **details: Any) -> bool:
    """A double click is one action."""
    last = topic.events.filter(time_is_estimate=False).order_by("-at", "-pk").values("pk")[:1]
    return topic.events.filter(pk__in=last, kind=kind, actor=actor, head=head_of(topic), **details).exists()


def record(topic: Topic, kind: Event.Kind, actor: Doer, **details: Any) -> Event:
    by, origin = (actor, Origin.HERE) if isinstance(actor, Person) else (None, actor)
    event = topic.events.create(
        repository=topic.repository, kind=kind, origin=origin, actor=by, head=head_of(topic), **details
    )
    outbox.post(topic, event)
    return event


def follow_up(topic: Topic) -> None:
    """Draw the conclusions again, after a change to its labels, its people or its state."""
    if not isinstance(topic, PullRequest):
        issues.advise_again(topic)
        return
    restage(topic)
    if topic.is_open:
        work.request_routing(topic)
