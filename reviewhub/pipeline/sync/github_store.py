"""Stores what GitHub says of pull requests."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from reviewers import identity
from reviewers.models import Person
from reviewhub.clients.github.values import Account, Discussion, RemotePull, Status
from reviewhub.pipeline.sync import echoes, store
from reviewhub.pulls import overlay
from reviewhub.pulls.masking import masker_for
from reviewhub.pulls.models import (
    Assignment,
    CheckRun,
    Event,
    HeadChecks,
    Origin,
    PullRequest,
    Repository,
    Review,
    RunState,
)
from reviewhub.workflow.staging import restage

UNREADABLE = "GitHub could not give all of it, so its stage may be out of date. ReviewHub keeps trying."


class GitHubStore:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._people: dict[Account, Person] = {}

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
        self._meet_everyone(remote)
        sighting = store.Sighting(
            number=remote.number,
            title=remote.title,
            body=remote.body,
            author=self._person(remote.author),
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
            self.repository, sighting, committed_at=remote.committed_at, has_timeline=reads_reviews
        ) as pull:
            overlay.set_labels(pull, remote.labels)
            if remote.status:
                _apply_status(pull, remote.status)
            if remote.discussion:
                self._save_discussion(pull, echoes.without_echoes(pull, remote.discussion))
                pull.has_all_reviews = True
            elif reads_reviews:
                pull.sync_problem = UNREADABLE
                return  # requests mean little without the reviews that answer them
            self._save_assignments(pull, remote)

    def _meet_everyone(self, remote: RemotePull) -> None:
        """Outside the pull request's transaction, so that its failure cannot undo a person we remember."""
        talk = remote.discussion or Discussion((), ())
        accounts = [
            remote.author,
            *remote.assignees,
            *(request.reviewer for request in remote.requests),
            *(review.author for review in talk.reviews),
            *(account for event in talk.events for account in (event.actor, event.person)),
        ]
        for account in accounts:
            if account and account not in self._people:
                self._people[account] = identity.for_account(account.id, account.login, is_bot=account.is_bot)

    def _person(self, account: Account | None) -> Person | None:
        return self._people[account] if account else None

    def _save_discussion(self, pull: PullRequest, discussion: Discussion) -> None:
        texts = [*(event.text for event in discussion.events), *(each.body for each in discussion.reviews)]
        mask = masker_for(pull, texts)
        known = set(pull.events.values_list("github_id", flat=True))
        events = [
            Event(
                github_id=event.id,
                kind=event.kind,
                at=event.at,
                actor=self._person(event.actor),
                person=self._person(event.person),
                subject=event.subject,
                text=mask(event.text),
                head=event.head,
            )
            for event in discussion.events
            if event.id not in known
        ]
        stored = {review.github_id: review for review in pull.reviews.select_related("reviewer")}
        given_here = set(
            pull.events.filter(origin=Origin.HERE, actor=F("review__reviewer")).values_list(
                "review", flat=True
            )
        )
        for remote in discussion.reviews:
            review = stored.get(remote.id) or Review(pull=pull, github_id=remote.id, at=remote.at)
            facts = {
                "reviewer": self._person(remote.author),
                "verdict": remote.verdict,
                "body": mask(remote.body),
                "opens_thread": remote.opens_thread,
                "head": remote.head or review.head,  # GitHub may forget it after a force-push
            }
            if review.pk in given_here or review.verdict == Review.Verdict.DISMISSED:
                # GitHub has only a rendering of what was said here, and no dismissal is ever undone.
                facts = {"verdict": remote.verdict} if remote.verdict == Review.Verdict.DISMISSED else {}
            if review.pk is None or any(getattr(review, name) != value for name, value in facts.items()):
                for name, value in facts.items():
                    setattr(review, name, value)
                review.save()
            if remote.id not in stored:
                said = {"actor": review.reviewer, "head": review.head, "at": review.at, "review": review}
                events.append(Event(github_id=remote.id, kind=Event.Kind.REVIEWED, **said))
        for event in events:
            event.repository, event.pull, event.origin = self.repository, pull, Origin.SOURCE
        Event.objects.bulk_create(events, ignore_conflicts=True)

    def _save_assignments(self, pull: PullRequest, remote: RemotePull) -> None:
        wanted = {self._people[account]: Assignment.Kind.CLAIM for account in remote.assignees}
        for request in remote.requests:
            if request.is_for_code_owner:
                wanted.setdefault(self._people[request.reviewer], Assignment.Kind.CODE_OWNER)
            else:
                wanted[self._people[request.reviewer]] = Assignment.Kind.REQUEST
        pull.assignments.filter(origin=Origin.SOURCE).exclude(person__in=wanted).delete()
        for person, kind in wanted.items():
            # A request has no time of its own; the timeline has it.
            asked = pull.events.filter(kind=Event.Kind.ASSIGNED, person=person).last()
            facts = {"kind": kind, "at": asked.at if asked else pull.created_at}
            pull.assignments.update_or_create(person=person, origin=Origin.SOURCE, defaults=facts)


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
