"""What pull requests and issues have in common: people label, discuss and close both."""

from typing import TypeAlias

from django.db import models
from django.db.models import Q

from reviewhub.pulls.models.issues import Issue
from reviewhub.pulls.models.pull_requests import PullRequest

Topic: TypeAlias = PullRequest | Issue


def lock(topic: Topic) -> Topic:
    """A fresh copy of its row, held until the transaction ends."""
    return type(topic).objects.locked(topic.pk)


def head_of(topic: Topic) -> str:
    """What an event notes as the revision that its actor saw."""
    return topic.head if isinstance(topic, PullRequest) else ""


def has_one_topic(name: str) -> models.CheckConstraint:
    return models.CheckConstraint(condition=Q(pull=None) ^ Q(issue=None), name=f"one_topic_per_{name}")


class OnTopic(models.Model):
    """Belongs to a pull request or to an issue, which both know it by its `default_related_name`."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, null=True, blank=True)
    issue = models.ForeignKey(Issue, models.CASCADE, null=True, blank=True)

    class Meta:
        abstract = True

    @property
    def topic(self) -> Topic:
        if topic := self.pull or self.issue:
            return topic
        raise ValueError("It has neither a pull request nor an issue.")

    @topic.setter
    def topic(self, topic: Topic) -> None:
        self.pull, self.issue = (topic, None) if isinstance(topic, PullRequest) else (None, topic)
