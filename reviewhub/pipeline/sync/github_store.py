"""Stores what GitHub says of pull requests."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from reviewhub.clients.github.values import RemotePull, Status
from reviewhub.pipeline.sync import (
    echoes,
    github_assignments,
    github_checks,
    github_discussion,
    github_threads,
    store,
)
from reviewhub.pipeline.sync.github_people import People
from reviewhub.pulls import overlay, work
from reviewhub.pulls.models import HeadChecks, PullRequest, Repository, ReviewThread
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

    def save_statuses(self, statuses: Iterable[Status]) -> list[int]:
        """Returns those whose checks have changed. Only a row with news is locked."""
        by_number = {status.number: status for status in statuses}
        summaries, changed = self._summaries(by_number), []
        stored = self.repository.pulls.filter(number__in=by_number)
        for pull_id, number, head, has_conflict in stored.values_list("pk", "number", "head", "has_conflict"):
            status = by_number[number]
            if status.head == head and status.has_conflict not in (None, has_conflict):
                _save_conflict(pull_id, status)
            if status.head == head and status.checks_summary not in (None, summaries.get(number)):
                changed.append(number)
        return changed

    def lacking_checks(self, numbers: Collection[int]) -> list[int]:
        summaries = self._summaries(numbers)
        return [number for number in numbers if not summaries.get(number)]

    @transaction.atomic
    def forget_what_needs_a_token(self) -> None:
        """It could no longer be kept true. Trial merges find the conflicts from now on."""
        self.repository.pulls.update(
            github_gate="",
            merges_itself=False,
            open_threads=0,
            has_conflict=None,
            conflict_seen_at=None,
            last_trial_merge="",
        )
        HeadChecks.objects.filter(pull__repository=self.repository).delete()
        ReviewThread.objects.filter(pull__repository=self.repository).delete()
        Repository.objects.filter(pk=self.repository.pk).update(default_branch_checks={})
        work.request_restaging(self.repository)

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
            if remote.has_conflict is not None:
                pull.note_conflict(remote.has_conflict)
            if pull.revision and pull.revision.head != pull.head:
                github_checks.thin_out_old_heads(pull)
            if remote.discussion:
                github_discussion.save(pull, echoes.without_echoes(pull, remote.discussion), self._people)
                github_threads.save(pull, remote.discussion, remote.author)
                pull.github_gate, pull.merges_itself = remote.gate, remote.merges_itself
                pull.open_threads = remote.discussion.open_threads
                pull.has_all_reviews = True
            elif reads_reviews:
                pull.sync_problem = UNREADABLE
                return  # requests mean little without the reviews that answer them
            github_assignments.save(pull, remote, self._people)

    def _summaries(self, numbers: Iterable[int]) -> dict[int, str]:
        """Of the checks that are stored for each one's head."""
        rows = HeadChecks.objects.filter(
            pull__repository=self.repository, pull__number__in=numbers, head=F("pull__head")
        )
        return dict(rows.values_list("pull__number", "summary"))


@transaction.atomic
def _save_conflict(pull_id: int, status: Status) -> None:
    pull = PullRequest.objects.locked(pull_id)
    if pull.head == status.head:
        pull.note_conflict(status.has_conflict)
        pull.save(update_fields=pull.CONFLICT_FIELDS)
        restage(pull)
