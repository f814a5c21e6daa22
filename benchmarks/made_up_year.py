"""Stores a year of made-up pull requests, with what the turn rules conclude but not their reviews."""

from datetime import datetime, timedelta
from random import Random

from django.db import models, transaction
from django.utils import timezone

from reviewers.models import Area, Person, Role, Roster
from reviewhub.pulls.models import (
    Pool,
    PullArea,
    PullRequest,
    Repository,
    Review,
    Stay,
    Stopwatch,
    SyncState,
    Turn,
)
from reviewhub.workflow.turns.conventions import Conventions
from reviewhub.workflow.turns.decision import Outcome, decide
from reviewhub.workflow.turns.facts import Facts, ReviewFact, Team

REVIEWERS, COMMITTERS, AUTHORS, AREAS = 60, 20, 500, 40

State, Verdict = PullRequest.State, Review.Verdict


@transaction.atomic
def fill(full_name: str, still_open: int, closed: int) -> Repository:
    random, now = Random(0), timezone.now()
    roster = Roster.objects.create(name=full_name)
    repository = Repository.objects.create(
        full_name=full_name,
        source=Repository.Source.GITHUB,
        is_public=True,
        reads_reviews=True,
        roster=roster,
    )
    SyncState.objects.create(repository=repository, finished_at=now, has_older_pulls=False)
    areas = [Area.objects.add_to(roster, f"Area {number}") for number in range(AREAS)]
    roles = [Role.REVIEWER] * REVIEWERS + [Role.COMMITTER] * COMMITTERS
    people = [Person.objects.create(handle=f"{roster.pk}-person-{n}").pk for n in range(len(roles) + AUTHORS)]
    team = Team(dict(zip(people, roles, strict=False)))
    for person, role in team.roles.items():
        roster.members.create(person_id=person, role=role)

    numbers = range(1, still_open + closed + 1)
    stories = [_story(random, people, now, is_open=number > closed) for number in numbers]
    outcomes = [decide(facts, team, Conventions.from_table({}), now) for facts in stories]
    pulls = PullRequest.objects.bulk_create(
        map(_pull, [repository] * len(numbers), numbers, stories, outcomes), 1000
    )
    rows: dict[type[models.Model], list[models.Model]] = {Stay: [], Stopwatch: [], Turn: [], PullArea: []}
    for pull, outcome in zip(pulls, outcomes, strict=True):
        rows[Stay] += (Stay(pull=pull, repository=repository, **vars(each)) for each in outcome.days)
        rows[Stopwatch] += (
            Stopwatch(pull=pull, repository=repository, **vars(each)) for each in outcome.timings
        )
        rows[PullArea] += (
            PullArea(pull=pull, area=area) for area in random.sample(areas, random.randrange(4))
        )
        for wait in outcome.waits:
            holder = {"pool" if isinstance(wait.who, Pool) else "person_id": wait.who}
            rows[Turn].append(Turn(pull=pull, task=wait.task, since=wait.since, **holder))
    for model, made in rows.items():
        model._default_manager.bulk_create(made, 1000)
    return repository


def _story(random: Random, people: list[int], now: datetime, *, is_open: bool) -> Facts:
    """Up to three rounds and two approvals, a day or so apart. An open one stops part of the way."""
    reviewer, author = random.choice(people[:REVIEWERS]), random.choice(people[-AUTHORS:])
    committer = random.choice(people[REVIEWERS : REVIEWERS + COMMITTERS])
    steps = [(reviewer, Verdict.REQUEST_CHANGES), (author, Verdict.COMMENT)] * random.randrange(3)
    steps += [(reviewer, Verdict.APPROVE)]
    steps += [(committer, Verdict.COMMENT), (author, Verdict.COMMENT)] * (random.random() < 0.3)
    steps += [(committer, Verdict.APPROVE)]
    state = State.OPEN if is_open else State.MERGED if random.random() < 0.8 else State.CLOSED
    steps = steps if state == State.MERGED else steps[: random.randrange(len(steps) + 1)]
    pauses = [timedelta(hours=min(random.lognormvariate(2.5, 1.5), 720)) for _ in range(len(steps) + 1)]
    at = opened = now - sum(pauses, timedelta(days=random.uniform(0, 90 if is_open else 364)))
    reviews = []
    for (person, verdict), pause in zip(steps, pauses, strict=False):
        at += pause
        reviews.append(ReviewFact(person, verdict, at, "head", has_content=True))
    is_draft = is_open and random.random() < 0.15
    closed_at = None if is_open else at + pauses[-1]
    return Facts(author, "head", opened, state=state, closed_at=closed_at, is_draft=is_draft, reviews=reviews)


def _pull(repository: Repository, number: int, facts: Facts, outcome: Outcome) -> PullRequest:
    return PullRequest(
        repository=repository,
        number=number,
        title=f"Change {number}",
        body="A description of the usual length. " * 40,
        author_id=facts.author,
        state=facts.state,
        created_at=facts.created_at,
        updated_at=facts.closed_at or facts.created_at,
        closed_at=facts.closed_at,
        stage=outcome.stage,
        urgency=outcome.urgency,
        waiting_since=min((wait.since for wait in outcome.waits), default=None),
    )
