"""Stores a pull request's review threads. The caller holds its lock."""

from dataclasses import asdict

from reviewhub.clients.github.values import Account, Discussion
from reviewhub.pulls.masking import masker_for
from reviewhub.pulls.models import PullRequest, ReviewThread
from reviewhub.reports.threads import between_people
from reviewhub.workflow.gathering import machine_handles


def save(pull: PullRequest, discussion: Discussion, author: Account | None) -> None:
    """After the discussion itself, which binds our reviews to GitHub's and notes the secrets in it."""
    mask = masker_for(pull, (comment.body for each in discussion.threads for comment in each.comments))
    machines = machine_handles() if discussion.threads else set()
    threads = [
        (thread, remote.comments[0].at)
        for remote in discussion.threads
        if (thread := between_people(remote, author, machines, mask))
    ]
    if threads != [(row.as_value(), row.at) for row in pull.threads.all()]:
        pull.threads.all().delete()
        ReviewThread.objects.bulk_create(
            ReviewThread(pull=pull, at=at, **asdict(each)) for each, at in threads
        )
    if openers := [review.id for review in discussion.reviews if review.first_comments]:
        pull.inline_comments.filter(review__github_id__in=openers, has_come_back=False).update(
            has_come_back=True, is_refused=False
        )
