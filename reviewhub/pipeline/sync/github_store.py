"""Stores what GitHub says of pull requests."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from reviewhub.clients.github.values import RemotePull, Status
from reviewhub.pipeline.sync import echoes, github_assignments, github_discussion, store
from reviewhub.pipeline.sync.github_people import People
from reviewhub.pulls import overlay
from reviewhub.pulls.models import CheckRun, HeadChecks, PullRequest, Repository, RunState
from reviewhub.workflow.staging import restage

UNREADABLE = "GitHub could not give all of it, so its stage may be out of date. ReviewHub keeps trying."


class GitHubStore:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._people = People()

    def save(self, remote: RemotePull) -> bool:
        """False if it has to be read again."""
        with store.isolated(self.repository, remote.number):
            self._save(remote)
            return remote.discussion is not None or not self.repository.reads_reviews
        return False

    def save_unreadable(self, number: int) -> None:
        self.repository.pulls.filter(number=number).update(sync_problem=UNREADABLE)

    def save_statuses(self, statuses: Iterable[Status]) -> None:
        by_number = {status.number: status for status in statuses}
        stored = self.repository.pulls.filter(number__in=by_number)
        for seen in stored.only("repository", "number"):
            with transaction.atomic():
                pull = PullRequest.objects.locked(seen.pk)
                if _apply_status(pull, by_number[seen.number]):
                    pull.save(update_fields=["has_conflict", "conflict_seen_at"])
                    restage(pull)

    @transaction.atomic
    def save_disappearance(self, number: int) -> None:
        """GitHub removes spam outright. Such a pull request never shows as closed."""
        if not (seen := self.repository.pulls.filter(number=number).first()):
            return
        pull = PullRequest.objects.locked(seen.pk)
        if pull.is_open:
            pull.state, pull.closed_at = PullRequest.State.CLOSED, timezone.now()
        pull.sync_problem = "GitHub no longer has this pull request."
        pull.save()
        restage(pull)

    def _save(self, remote: RemotePull) -> None:
        newer = self.repository.pulls.filter(number=remote.number, updated_at__gt=remote.updated_at)
        if newer.update(last_seen_at=timezone.now()):
            return
        self._people.meet_everyone(remote)
        sighting = store.Sighting(
            number=remote.number,
            title=remote.title,
            body=remote.body,
            author=self._people.get(remote.author),
            state=remote.state,
            is_draft=remote.is_draft,
            base_branch=remote.base_branch,
            head_branch=remote.head_branch,
            head=remote.head,
            merge_commit=remote.merge_commit,
            created_at=remote.created_at,
            updated_at=remote.updated_at,
            closed_at=remote.closed_at,
        )
        reads_reviews = self.repository.reads_reviews
        with store.saving(
            self.repository,
            sighting,
            committed_at=remote.committed_at,
            pusher=self._people.get(remote.committer),
            has_timeline=reads_reviews,
        ) as pull:
            overlay.set_labels(pull, remote.labels)
            if remote.status:
                _apply_status(pull, remote.status)
            if remote.discussion:
                github_discussion.save(pull, echoes.without_echoes(pull, remote.discussion), self._people)
                pull.github_gate, pull.merges_itself = remote.gate, remote.merges_itself
                pull.open_threads = remote.discussion.open_threads
                pull.has_all_reviews = True
            elif reads_reviews:
                pull.sync_problem = UNREADABLE
                return  # requests mean little without the reviews that answer them
            github_assignments.save(pull, remote, self._people)


def _apply_status(pull: PullRequest, status: Status) -> bool:
    """True if it changed anything. What is unknown keeps its last known value."""
    if status.head != pull.head:
        return False
    is_changed = status.has_conflict not in (None, pull.has_conflict)
    if is_changed:
        pull.note_conflict(status.has_conflict)
    if status.checks is not None and not pull.checks.filter(head=pull.head, summary=status.checks).exists():
        runs = [CheckRun("Checks", RunState(status.checks), timezone.now())] if status.checks else []
        facts = {"summary": status.checks, "runs": runs}
        HeadChecks.objects.update_or_create(pull=pull, head=pull.head, defaults=facts)
        return True
    return is_changed
