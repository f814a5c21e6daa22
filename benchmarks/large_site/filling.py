"""Open pull requests have real commits, and go through the real turn rules and router."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from random import Random

from django.conf import settings
from django.db import connection, models, transaction
from django.utils import timezone

from benchmarks import backlog
from benchmarks.installing import NAME
from benchmarks.large_site.stories import Cast, story
from reviewers.models import Area, Person, Role, Roster
from reviewhub.analysis.report import Place, Severity
from reviewhub.analysis.rules import RULES
from reviewhub.git.authoring import create_bare
from reviewhub.jobs.models import Job
from reviewhub.pipeline.route import Router
from reviewhub.pulls import models as stored
from reviewhub.pulls.models import Event, Fate, Origin, PullRequest, Repository
from reviewhub.workflow.gathering import team_of
from reviewhub.workflow.staging import restage
from reviewhub.workflow.turns.conventions import Conventions
from reviewhub.workflow.turns.decision import decide
from reviewhub.workflow.turns.facts import Facts

OPEN, CLOSED, FINDINGS, MEMBERS, AUTHORS = 5_000, 50_000, 250_000, 100, 500
AREAS, BATCH = 30, 1_000
HUGE_FILES, HUGE_LINES = 20, 1_000  # The last pull request adds so many of so many.
WORDS = ("cache", "scheduler", "kernel", "tokenizer", "sampler", "worker", "loader", "attention", "docs")
SENTENCE = "It says what is wrong, in about as many words as a real one does. "

State = PullRequest.State
_UNSETTLED: dict[str, Fate] = {State.OPEN: Fate.OPEN, State.MERGED: Fate.MERGED, State.CLOSED: Fate.ENDED}


def fill(share: float) -> None:
    with transaction.atomic():
        site = _Site(share)
        numbers = iter(range(1, site.last + 1))
        while batch := list(islice(numbers, BATCH)):
            site.store(batch)
        site.conclude()
        Job.objects.all().delete()
    if connection.vendor == "postgresql":  # As autovacuum would have by now.
        connection.cursor().execute("VACUUM ANALYZE")


class _Site:
    def __init__(self, share: float) -> None:
        self._random, self._closed = Random(0), round(CLOSED * share)
        self.last = self._closed + round(OPEN * share)
        source = create_bare(settings.DATA_DIR / "source.git")
        (self._base,) = backlog.commit(source, {"refs/heads/main": backlog.BASE})
        still_open = range(self._closed + 1, self.last + 1)
        refs = {f"refs/pull/{number}/head": self._files_of(number) for number in still_open}
        self._heads = dict(zip(still_open, backlog.commit(source, refs, self._base), strict=True))
        self._findings = Counter(self._random.choices(range(1, self.last + 1), k=round(FINDINGS * share)))
        self._repository = Repository.objects.create(
            full_name=NAME,
            source=Repository.Source.GITHUB,
            location=str(source.path),
            default_branch="main",
            is_public=True,
            reads_reviews=True,
            roster=Roster.objects.create(name=NAME),
        )
        self._repository.base_branches.create(name="main", tip=self._base)
        stored.SyncState.objects.create(
            repository=self._repository, finished_at=timezone.now(), has_older_pulls=False
        )
        self._labels = [self._repository.labels.create(name=word) for word in WORDS]
        self._areas = [
            Area.objects.add_to(self._repository.roster, f"Part {index}") for index in range(AREAS)
        ]
        for index, area in enumerate(self._areas):
            Area.objects.filter(pk=area.pk).update(paths=[f"/app/part_{index}/"])
        members = round(MEMBERS * share)
        self._cast = Cast(
            self._enrol(Role.REVIEWER, members - members // 4),
            self._enrol(Role.COMMITTER, members // 4),
            [Person.objects.create(handle=f"author-{index}").pk for index in range(round(AUTHORS * share))],
        )
        self._team = team_of(self._repository.roster)

    def store(self, numbers: Sequence[int]) -> None:
        stories = [
            story(self._random, self._cast, self._heads.get(n, f"{n:040x}"), is_open=n in self._heads)
            for n in numbers
        ]
        pulls = PullRequest.objects.bulk_create(map(self._pull, numbers, stories))
        analysed = {"base_branch": "main", "base": self._base, "analysis": "done", "rules_run": list(RULES)}
        stored.Revision.objects.bulk_create(
            stored.Revision(pull=pull, head=pull.head, analysed_at=pull.created_at, **analysed)
            for pull in pulls
        )
        own = stored.Revision.objects.filter(pull=models.OuterRef("pk")).values("pk")
        PullRequest.objects.filter(revision=None).update(revision=models.Subquery(own))
        rows: dict[type[models.Model], list[models.Model]] = {}
        for pull, facts in zip(
            self._repository.pulls.filter(number__in=numbers).order_by("number"), stories, strict=True
        ):
            for row in (*self._code_of(pull), *self._talk_on(pull, facts), *self._past_of(pull, facts)):
                rows.setdefault(type(row), []).append(row)
        for model in sorted(rows, key=lambda model: model is Event):  # Events point at reviews.
            model._default_manager.bulk_create(rows[model], BATCH)

    def conclude(self) -> None:
        for severity in Severity:
            found = stored.Finding.objects.filter(revision=models.OuterRef("revision"), severity=severity)
            count = found.order_by().annotate(n=models.Func("pk", function="COUNT")).values("n")
            PullRequest.objects.update(**{severity.lower(): models.Subquery(count)})
        router = Router(self._repository)
        for pull in self._repository.pulls.open():
            router.route(pull)
            restage(pull, self._team, is_quiet=True)
        self._repository.pulls.update(routed_epoch=1, staged_epoch=1)

    def _enrol(self, role: Role, count: int) -> list[int]:
        people = [Person.objects.create(handle=f"{role}-{index}") for index in range(count)]
        for person in people:
            member = self._repository.roster.members.create(person=person, role=role)
            member.areas.set(self._random.sample(self._areas, 3))
        return [person.pk for person in people]

    def _files_of(self, number: int) -> backlog.Files:
        if number < self.last:
            return backlog.ordinary(number)
        text = "".join(f"value_{line} = compute({line}, 'text')  # Why.\n" for line in range(HUGE_LINES))
        return {f"app/new_{index}.py": text for index in range(HUGE_FILES)}

    def _pull(self, number: int, facts: Facts) -> PullRequest:
        return PullRequest(
            repository=self._repository,
            number=number,
            title=f"Mend the {' and '.join(self._random.sample(WORDS, 2))}, part {number}",
            body="A description of the usual length. " * 40,
            author_id=facts.author,
            state=facts.state,
            stage=stored.Stage.UNKNOWN if facts.closed_at is None else facts.state,
            is_draft=facts.is_draft,
            base_branch="main",
            head=facts.head,
            has_conflict=self._random.random() < 0.2,
            has_all_reviews=True,
            paths=list(self._files_of(number)),
            added=30,
            removed=2,
            analysis="done",
            created_at=facts.created_at,
            updated_at=facts.closed_at or facts.created_at,
            closed_at=facts.closed_at,
        )

    def _code_of(self, pull: PullRequest) -> Iterator[models.Model]:
        for path, text in self._files_of(pull.number).items():
            lines = text.splitlines()[: None if pull.number == self.last else 10]
            patch = f"@@ -0,0 +1,{len(lines)} @@\n" + "".join(f"+{line}\n" for line in lines)
            sizes = {"added": len(lines), "removed": 0, "patch_size": len(patch)}
            flags = {"status": "added", "is_binary": False, "is_omitted": False}
            yield stored.ChangedFile(revision_id=pull.revision_id, path=path, patch=patch, **sizes, **flags)
        # A few rules find most of them.
        weights = [1 / rank for rank in range(1, len(RULES) + 1)]
        for line, rule in enumerate(
            self._random.choices(list(RULES), weights, k=self._findings[pull.number]), 1
        ):
            excerpt = tuple((line + step, "    value = compute(value)") for step in range(4))
            same = {"fingerprint": f"{line:016x}", "rule": rule, "source": "rule", "title": SENTENCE[:40]}
            yield stored.Finding(
                revision_id=pull.revision_id,
                severity=self._random.choices(list(Severity), [1, 4, 10, 10])[0],
                stored_places=[asdict(Place(path, line, line, str(line), excerpt))],
                is_new=False,
                **dict.fromkeys(("what", "why", "how"), SENTENCE),
                **same,
            )
            fate = self._random.choice([Fate.FIXED, Fate.DISMISSED, _UNSETTLED[pull.state]])
            yield stored.FindingOutcome(
                repository=self._repository, pull=pull, fate=fate, at=pull.updated_at, **same
            )

    def _talk_on(self, pull: PullRequest, facts: Facts) -> Iterator[models.Model]:
        about = {"repository": self._repository, "pull": pull, "origin": Origin.SOURCE, "head": pull.head}
        yield Event(kind=Event.Kind.PUSHED, actor_id=facts.author, at=pull.created_at, **about)
        yield PullRequest.labels.through(pullrequest=pull, label=self._random.choice(self._labels))
        for each in facts.reviews:
            said = {"verdict": each.verdict, "body": SENTENCE, "is_substantive": True}
            yield (
                review := stored.Review(
                    pull=pull, reviewer_id=each.person, head=pull.head, at=each.at, **said
                )
            )
            yield Event(kind=Event.Kind.REVIEWED, actor_id=each.person, review=review, at=each.at, **about)

    def _past_of(self, pull: PullRequest, facts: Facts) -> Iterator[models.Model]:
        """Of a closed one, without the queries of staging it."""
        if not pull.is_open:
            outcome = decide(facts, self._team, Conventions.from_table({}), timezone.now())
            owners = {"pull": pull, "repository": self._repository}
            yield from (stored.Stay(**owners, **vars(each)) for each in outcome.days)
            yield from (stored.Stopwatch(**owners, **vars(each)) for each in outcome.timings)
            yield stored.PullArea(pull=pull, area=self._random.choice(self._areas))
