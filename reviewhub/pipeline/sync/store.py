"""Stores a pull request's own facts, from any source, and asks for the work that follows from them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Self

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from reviewers.models import Person
from reviewhub.pipeline.comparisons import heads_to_compare
from reviewhub.pulls import analyses, footprints, likenesses, masking, overlay, work
from reviewhub.pulls.models import Analysis, Event, Origin, PullRequest, Repository
from reviewhub.workflow.staging import restage

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sighting:
    """A pull request as its source shows it now. The fields are those of `PullRequest`."""

    number: int
    title: str
    body: str
    author: Person | None
    state: str
    base_branch: str
    head_branch: str
    head: str
    merge_commit: str
    created_at: datetime
    updated_at: datetime
    closed_at: datetime | None
    is_draft: bool = False

    @classmethod
    def of(cls, pull: PullRequest) -> Self:
        return cls(**{field.name: getattr(pull, field.name) for field in fields(cls)})


@contextmanager
def saving(
    repository: Repository,
    sighting: Sighting,
    *,
    committed_at: datetime | None,
    pusher: Person | None = None,
    has_timeline: bool = False,
) -> Iterator[PullRequest]:
    """One transaction: store the sighting, let the caller add what else it knows, then draw conclusions."""
    facts = {field.name: getattr(sighting, field.name) for field in fields(sighting)}
    with transaction.atomic():
        row, is_new = repository.pulls.get_or_create(number=sighting.number, defaults=facts)
        before, pull = PullRequest.objects.locked(row.pk), PullRequest.objects.locked(row.pk)
        labels_before = list(before.labels.all())
        for name, value in facts.items():
            setattr(pull, name, value)
        masking.mask_description(pull)
        if pull.head != before.head:
            pull.note_conflict(None)
            pull.last_trial_merge = ""
        if not is_new:
            overlay.correct_state(pull)
        pull.last_seen_at, pull.sync_problem = timezone.now(), ""

        yield pull

        pull.save()
        if is_new or pull.head != before.head:
            _record_push(pull, pusher or pull.author, committed_at if is_new else None, is_first_sight=is_new)
        if pull.base_branch != before.base_branch:
            _record(pull, Event.Kind.RETARGETED, subject=pull.base_branch)
        if not has_timeline and not is_new:
            _record_transitions(before, pull)
        if pull.is_open and not before.is_open:
            pull.assignments.filter(origin=Origin.HERE).delete()  # claims do not outlive a closing
        _follow_head(pull)
        if pull.is_open and pull.head != before.head and heads_to_compare(pull):
            work.request_comparison(pull)
        restage(pull)
        is_recast = (pull.title, pull.author_id, pull.state) != (before.title, before.author_id, before.state)
        if pull.is_open and (is_recast or labels_before != list(pull.labels.all())):
            work.request_routing(pull)
        footprints.follow_state(pull, was=before.state)
        likenesses.follow_state(pull, was=PullRequest.State.OPEN if is_new else before.state)


def _follow_head(pull: PullRequest) -> None:
    revision, _ = pull.revisions.get_or_create(head=pull.head, base_branch=pull.base_branch)
    if revision.pk != pull.revision_id:
        pull.revision = revision
        if not pull.is_open:
            pull.paths = None  # read again, with those of the other closed pull requests
        pull.save(update_fields=["revision", "paths"])
        analyses.summarise(pull)
        if pull.is_analysed:  # it has gone back to an earlier head
            work.request_routing(pull)
            analyses.note_return(pull)
    is_edited = pull.is_analysed and revision.description_fingerprint != analyses.description_fingerprint(
        pull
    )
    is_due = pull.analysis == Analysis.PENDING or is_edited or revision.is_pruned
    if pull.is_open and (is_due or heads_to_compare(pull)):
        work.request_analysis(pull)


def _record_push(
    pull: PullRequest, pusher: Person | None, committed_at: datetime | None, *, is_first_sight: bool
) -> None:
    last = pull.events.filter(kind=Event.Kind.PUSHED).last()
    if last and last.head == pull.head:
        return  # GitHub's timeline has it, as a force-push
    # No source tells when a push happened: it dates from when we saw it, or else from its commit.
    at = max(committed_at or pull.created_at, pull.created_at) if is_first_sight else timezone.now()
    _record(pull, Event.Kind.PUSHED, actor=pusher, at=at, time_is_estimate=is_first_sight)


def _record_transitions(before: PullRequest, pull: PullRequest) -> None:
    if pull.state != before.state:
        kind = Event.Kind.REOPENED if pull.is_open else Event.Kind(pull.state)
        _record(pull, kind)
    if pull.is_draft != before.is_draft:
        _record(pull, Event.Kind.DRAFTED if pull.is_draft else Event.Kind.UNDRAFTED, actor=pull.author)
    # A secret that has only now given itself away must go from the old title too.
    if pull.title != before.title and (former := masking.masked(pull, before.title)) != pull.title:
        _record(pull, Event.Kind.RETITLED, subject=pull.title, text=former)


def _record(pull: PullRequest, kind: Event.Kind, **details: object) -> None:
    pull.events.create(repository=pull.repository, kind=kind, origin=Origin.SOURCE, head=pull.head, **details)


@contextmanager
def isolated(repository: Repository, number: int) -> Iterator[None]:
    """Keep one pull request's trouble from stopping the others."""
    try:
        yield
    except (OperationalError, InterfaceError):
        raise  # the database is in trouble, not the pull request
    except Exception:
        logger.exception("%s#%s could not be stored", repository, number)
        problem = "Its latest state could not be stored. The worker's log has the details."
        repository.pulls.filter(number=number).update(sync_problem=problem)
