"""Plays the sample project's last few weeks through the real pipeline and the real actions."""

import shutil
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import yaml
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewers import identity
from reviewhub.demo.cast import Part
from reviewhub.demo.project import SampleProject
from reviewhub.jobs.models import Job
from reviewhub.pipeline.sources import add_repository
from reviewhub.pulls import analyses, work
from reviewhub.pulls.models import Assignment, Dismissal, Event, Origin, PullRequest, Repository, Review
from reviewhub.workflow.actions import accounts, assignments, findings, reviews, rosters

NAME = "sample/lantern"
SAMPLE = Path(__file__).parent / "sample"

Script = dict[str, Any]


class Story:
    def __init__(self) -> None:
        self._now = timezone.now()
        self._folder = settings.DATA_DIR / "lantern.git"
        self._ending = settings.DATA_DIR / "story-told"

    @property
    def is_told(self) -> bool:
        return self._ending.exists()

    def unfold(self) -> Iterator[Repository]:
        """Yields the repository whenever the workers must catch up."""
        self._clear_unfinished_telling()
        project = SampleProject(self._folder)
        pulls: list[Script] = _read("pulls.yaml")
        self._write_history(project, pulls)
        repository = self._connect()
        yield repository

        for pull in pulls:
            for step in pull.get("then", ()):
                self._play(step, repository.pulls.get(number=pull["number"]), project)
        work.request_sync(repository)
        yield repository

        for pull in pulls:
            for step in (step for step in pull.get("then", ()) if "push" in step):
                pushes = Event._base_manager.filter(pull__number=pull["number"], kind=Event.Kind.PUSHED)
                pushes.filter(at__gte=self._now).update(at=self._ago(step))
        work.request_restaging(repository)
        work.request_routing_of_all(repository)
        yield repository
        self._ending.touch()

    def _clear_unfinished_telling(self) -> None:
        with transaction.atomic():
            Job.objects.all().delete()
            Repository.objects.all().delete()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _write_history(self, project: SampleProject, pulls: list[Script]) -> None:
        for change in _read("history.yaml"):
            subject, author, at = change["title"], change["by"], self._ago(change)
            if number := change.get("number"):
                project.push(number, change, message=subject, author=author, at=at, is_open=False)
                subject += f" (#{number})"
            trailers = [
                f"Reviewed-by: {who} <{who}@users.noreply.example.org>" for who in change.get("read_by", ())
            ]
            project.land(change, message="\n".join([subject, "", *trailers]), author=author, at=at)
        for pull in pulls:
            message, is_open = f"{pull['title']}\n\n{pull['body']}", not pull.get("closed")
            project.push(
                pull["number"], pull, message=message, author=pull["by"], at=self._ago(pull), is_open=is_open
            )

    @transaction.atomic
    def _connect(self) -> Repository:
        repository = add_repository(str(self._folder), actor=Origin.COMMAND, name=NAME)
        repository.is_public = True
        repository.save(update_fields=["is_public"])
        page = rosters.read_page((SAMPLE / "reviewers.md").read_bytes(), role=None)
        rosters.import_page(repository, actor=Origin.COMMAND, page=page)
        accounts.account_for(Part.COMMITTER, make_admin=True)
        today = timezone.localdate()
        on_holiday = repository.roster.members.get(person__handle="noor")
        on_holiday.absences.create(first_day=today, last_day=today + timedelta(days=9))
        repository.roster.members.filter(person__handle="kenji").update(capacity=3)
        return repository

    @transaction.atomic
    def _play(self, step: Script, pull: PullRequest, project: SampleProject) -> None:
        began, at, actor = (
            timezone.now(),
            self._ago(step),
            identity.for_handle(step.get("by", str(pull.author))),
        )
        if "push" in step:
            project.push(pull.number, step, message=step["push"], author=actor.handle, at=at, is_open=True)
        elif "assign" in step:
            assignments.assign(pull.pk, actor=actor, handle=step["assign"])
        elif "ready" in step:
            reviews.mark_ready(pull.pk, actor=actor, seen_head=pull.head, note=step["ready"])
        elif "reply" in step:
            reviews.comment(pull.pk, actor=actor, body=step["reply"])
        elif "dismiss" in step:
            finding = next(f for f in analyses.current_findings(pull) if f.rule == step["rule"])
            findings.dismiss(pull.pk, actor=actor, fingerprint=finding.fingerprint, reason=step["dismiss"])
        else:
            verdict = next(verdict for verdict in Review.Verdict if verdict in step)
            reviews.review(pull.pk, actor=actor, verdict=verdict, seen_head=pull.head, body=step[verdict])
        # Actions happen now. Only a story may move them into the past.
        for model in (Event, Review, Assignment, Dismissal):
            model._base_manager.filter(pull=pull, at__gte=began).update(at=at)

    def _ago(self, step: Script) -> datetime:
        return self._now - timedelta(days=step["days_ago"])


def _read(name: str) -> Any:
    return yaml.safe_load((SAMPLE / name).read_text(encoding="utf-8"))
