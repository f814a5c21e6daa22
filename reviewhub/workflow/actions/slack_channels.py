"""An admin's Slack settings. No address reaches the log, or a refusal."""

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewers.models import Person
from reviewhub.pulls import work
from reviewhub.pulls.models import Event, Repository, SlackChannel, SlackMessage, SlackWebhook
from reviewhub.pulls.models.slack import SlackMessageQuerySet
from reviewhub.workflow.actions.rosters import differences, record
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, Missing, forbid
from reviewhub.workflow.slack import addresses, digests, notices
from reviewhub.workflow.slack.choice import ChannelChoice, Feed

IN_THE_DEMO = "The demo sends nothing to Slack. Run `reviewhub serve` without --demo to add a channel."


@transaction.atomic
def add(repository: Repository, *, actor: Person, wanted: ChannelChoice, url: str) -> SlackChannel:
    """It hears only of what happens from now on."""
    _begin(repository, actor)
    channel = SlackChannel(repository=repository)
    _store(channel, wanted, url)
    _log(repository, actor, f"Added the Slack channel {channel}\nGets: {wanted.in_words['Gets']}")
    return channel


@transaction.atomic
def change(
    repository: Repository, channel_id: int, *, actor: Person, wanted: ChannelChoice, url: str = ""
) -> None:
    """With no address, the stored one stays."""
    channel = _channel(repository, channel_id, actor)
    before = ChannelChoice.of(channel)
    _store(channel, wanted, url)
    changes = [differences(before.in_words, wanted.in_words), "Webhook: set" if url else ""]
    if any(changes):
        _log(repository, actor, "\n".join([f"Changed the Slack channel {channel}", *filter(None, changes)]))
    if url:
        SlackWebhook.objects.unused().delete()
        work.request_slack(channel.webhook_id)


@transaction.atomic
def remove(repository: Repository, channel_id: int, *, actor: Person) -> None:
    """Its messages go too, and so does its address unless another repository uses it."""
    channel = _channel(repository, channel_id, actor)
    _log(repository, actor, f"Removed the Slack channel {channel}")
    channel.delete()
    SlackWebhook.objects.unused().delete()


@transaction.atomic
def send_test(repository: Repository, channel_id: int, *, actor: Person) -> None:
    channel = _channel(repository, channel_id, actor)
    _give_another_chance(channel)
    if not channel.messages.waiting().filter(kind=SlackMessage.Kind.TEST).exists():
        notices.queue([channel], SlackMessage.Kind.TEST)


@transaction.atomic
def retry(repository: Repository, message_id: int, *, actor: Person) -> None:
    """It is still dropped if it has become untrue."""
    _begin(repository, actor)
    found = messages_for(actor, repository).filter(pk=message_id)
    if (message := found.first()) is None:
        raise Missing("That message is no longer kept.")
    if message.can_be_retried:
        _give_another_chance(message.channel)
        found.update(state=SlackMessage.State.WAITING, reason="", failures=0, queued_at=timezone.now())
        work.request_slack(message.channel.webhook_id)


def messages_for(admin: Person, repository: Repository) -> SlackMessageQuerySet:
    """Only committers may learn that a nomination exists."""
    messages = SlackMessage.objects.filter(channel__repository=repository)
    return messages.not_confidential() if Policy.of(admin, repository).why_not_nominate() else messages


def _begin(repository: Repository, actor: Person) -> None:
    forbid(Policy.of(actor, repository).why_not_change_settings())
    if settings.DEMO:
        raise Invalid(IN_THE_DEMO)
    Repository.objects.locked(repository.pk)


def _channel(repository: Repository, channel_id: int, actor: Person) -> SlackChannel:
    _begin(repository, actor)
    if channel := repository.slack_channels.select_for_update(no_key=True).filter(pk=channel_id).first():
        return channel
    raise Missing("That channel has been removed.")


def _store(channel: SlackChannel, wanted: ChannelChoice, url: str) -> None:
    if url:
        channel.webhook = addresses.store(url)
    others = channel.repository.slack_channels.exclude(pk=channel.pk or 0)
    if twin := others.filter(webhook=channel.webhook).first():
        raise Invalid(f"That webhook is here already, as {twin}. Tick more for that channel instead.")
    now = timezone.now()
    keeps_schedule = (channel.digest_time, channel.time_zone) == (wanted.digest_time, wanted.time_zone)
    due = channel.next_digest_at if keeps_schedule else None
    channel.name, channel.feeds = wanted.name, list(wanted.feeds)
    channel.digest_time, channel.time_zone = wanted.digest_time, wanted.time_zone
    channel.next_digest_at = (
        (due or digests.next_after(channel, now)) if Feed.DIGEST in wanted.feeds else None
    )
    channel.hand_offs_since = (channel.hand_offs_since or now) if Feed.READY in wanted.feeds else None
    channel.save()
    channel.sigs.set(wanted.sigs)


def _give_another_chance(channel: SlackChannel) -> None:
    """What ailed it may have been mended in Slack."""
    if addresses.is_lost(channel.webhook):
        raise Invalid(f"The address of {channel} was stored with another secret key. Enter it again first.")
    SlackWebhook.objects.filter(pk=channel.webhook_id).update(problem="")


def _log(repository: Repository, actor: Person, what: str) -> None:
    record(repository, Event.Kind.SETTINGS_CHANGED, actor, what)
