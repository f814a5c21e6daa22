"""Recognises our own writes when GitHub tells them back, so that none becomes a second event."""

from dataclasses import replace

from reviewhub.clients.github.values import Discussion
from reviewhub.pulls.models import PullRequest


def without_echoes(pull: PullRequest, discussion: Discussion) -> Discussion:
    """The caller holds the pull request's lock. A review stays in, bound to its row by `github_id`."""
    echoes = {each for ids in pull.deliveries.values_list("echo_ids", flat=True) for each in ids}
    return replace(discussion, events=[event for event in discussion.events if event.id not in echoes])
