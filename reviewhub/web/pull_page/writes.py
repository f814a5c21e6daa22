"""What has become of the things that people did here, on their way to GitHub."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from django.utils import timezone

from reviewhub.accounts.models import GitHubToken
from reviewhub.pulls.models import Delivery, Event, Review, Topic
from reviewhub.pulls.seldom import seldom_any
from reviewhub.workflow import outbox
from reviewhub.workflow.policy import Policy

State = Delivery.State

# How long a person's own write stays at the top of the page. The Activity tab keeps it for good.
_NEWS_FOR = {
    State.SENT: timedelta(minutes=1),
    State.REFUSED: timedelta(days=7),
    State.KEPT: timedelta(days=7),
}


@dataclass(frozen=True)
class Write:
    delivery: Delivery
    policy: Policy

    @property
    def is_own(self) -> bool:
        return self.policy.person is not None and self.delivery.event.actor == self.policy.person

    @cached_property
    def why_not_retry(self) -> str | None:
        return self.policy.why_not_retry(self.delivery)

    @property
    def lacks_token(self) -> bool:
        """It is the viewer's, and would go if they connected their GitHub account."""
        is_kept = self.is_own and self.delivery.state == State.KEPT
        return is_kept and self.why_not_retry == outbox.no_token(self.delivery.event)

    @property
    def is_news(self) -> bool:
        state = State(self.delivery.state)
        if state == State.SENDING:
            return True
        is_recent = timezone.now() - (self.delivery.sent_at or self.delivery.event.at) < _NEWS_FOR[state]
        is_final = state == State.KEPT and self.why_not_retry and not self.lacks_token
        return self.is_own and is_recent and not is_final


class Writes:
    def __init__(self, topic: Topic, policy: Policy) -> None:
        self._topic, self._policy = topic, policy

    @cached_property
    def by_event(self) -> dict[int, Write]:
        related = (f"event__{name}" for name in ("actor", "person", "review", "repository"))
        return {
            each.event_id: Write(each, self._policy)
            for each in seldom_any(self._topic.deliveries.select_related(*related))
        }

    @property
    def sending(self) -> list[Write]:
        return [write for write in self.by_event.values() if write.delivery.state == State.SENDING]

    @property
    def news(self) -> list[Write]:
        """Of those that need nothing, or all the same thing, the last speaks for the rest."""
        news = [write for write in self._latest if write.is_news]
        sent = [write for write in news if write.delivery.state == State.SENT]
        unsigned = [write for write in news if write.lacks_token]
        return [write for write in news if write not in (*sent[:-1], *unsigned[:-1])]

    @property
    def refused(self) -> list[Delivery]:
        return [write.delivery for write in self._latest if write.delivery.state == State.REFUSED]

    @property
    def kept(self) -> list[Delivery]:
        return [write.delivery for write in self._latest if write.delivery.state == State.KEPT]

    def unsent_of(self, review: Review | None) -> Delivery | None:
        givings = (d for d in (*self.refused, *self.kept) if d.event.kind in outbox.IN_OWN_NAME)
        return next((each for each in givings if each.event.review == review), None) if review else None

    @cached_property
    def sends_reviews(self) -> bool:
        """One that the viewer gave now would go to GitHub."""
        repository = self._topic.repository
        tokens = GitHubToken.objects.usable().filter(person=self._policy.person)
        return repository.is_on_github and repository.writes and tokens.exists()

    @cached_property
    def _latest(self) -> list[Write]:
        """Doing the same thing again takes the place of a write that failed."""
        return list({_meaning(write.delivery.event): write for write in self.by_event.values()}.values())


def _meaning(event: Event) -> tuple[object, ...]:
    if event.review and event.review.opens_thread:
        return (event.pk,)  # a later review does not carry its findings
    review = (event.review.verdict, event.review.body, event.actor_id) if event.review else None
    return event.kind, event.person_id, event.subject, event.text, review
