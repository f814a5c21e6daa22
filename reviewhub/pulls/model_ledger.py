"""A repository's cache of a model's replies, and its daily budget. All workers share both."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from reviewhub.git.text import storable
from reviewhub.pulls.models import ModelReply, ModelSetup, ModelUsage

CACHE_LIFETIME = timedelta(days=30)


class StoredLedger:
    """For one review. A request counts on the day that it began."""

    def __init__(self, setup: ModelSetup) -> None:
        self._setup, self._replies = setup, setup.repository.model_replies
        self._usage = ModelUsage.objects.none()
        self.has_run_out = False

    def recall(self, key: str) -> str | None:
        reply = self._replies.filter(key=key).first()
        if reply is None:
            return None
        self._replies.filter(key=key).update(used_at=timezone.now())
        self._turn_to_today()
        self._usage.update(cache_hits=F("cache_hits") + 1)
        return reply.text

    def remember(self, key: str, reply: str) -> None:
        if self.is_in_force():
            self._replies.update_or_create(key=key, defaults={"text": storable(reply)})

    def reserve(self, tokens: int) -> bool:
        if not self.is_in_force():
            return False
        self._turn_to_today()
        with_room = self._usage.filter(tokens__lte=self._setup.daily_tokens - tokens)
        is_granted = bool(with_room.update(tokens=F("tokens") + tokens, requests=F("requests") + 1))
        self.has_run_out |= not is_granted
        return is_granted

    def settle(self, reserved: int, used: int) -> None:
        self._usage.update(tokens=F("tokens") - reserved + used)

    def is_in_force(self) -> bool:
        """A review can take many minutes, and must not outlast an admin's consent."""
        return ModelSetup.objects.filter(
            pk=self._setup.pk, url=self._setup.url, name=self._setup.name
        ).exists()

    def _turn_to_today(self) -> None:
        today, _ = self._setup.repository.model_usage.get_or_create(day=timezone.now().date())
        self._usage = ModelUsage.objects.filter(pk=today.pk)


def forget_old_replies() -> None:
    ModelReply.objects.filter(used_at__lt=timezone.now() - CACHE_LIFETIME).delete()
