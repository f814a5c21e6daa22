"""Plays the sample project's last few weeks through the real pipeline and the real actions."""

import shutil
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import takewhile

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewers import identity
from reviewers.models import Roster
from reviewhub.demo import steps, team
from reviewhub.demo.project import SampleProject
from reviewhub.demo.scripts import Script, read_script
from reviewhub.jobs.models import Job
from reviewhub.pipeline.sources import add_repository
from reviewhub.pulls import issues, work
from reviewhub.pulls.models import Event, Origin, PullRequest, Repository
from reviewhub.workflow.staging import restage_each

NAME = "sample/lantern"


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
        project, merged = SampleProject(self._folder), read_script("merged.yaml")
        pulls: list[Script] = [*merged, *read_script("pulls.yaml")]
        self._write_history(project, pulls)
        repository = self._connect()
        yield repository

        for pull in pulls:
            self._play(repository, pull, _until_push(pull))
            self._push(project, pull)
        team.nominate(repository)
        work.request_sync(repository)
        yield repository

        for pull in pulls:
            self._date_pushes(pull, "push")
            self._play(repository, pull, _steps(pull)[len(_until_push(pull)) + 1 :])
        self._move_main(project, merged)
        for pull in pulls:
            self._rebase(project, pull)
        work.request_sync(repository)
        yield repository

        for pull in pulls:
            self._date_pushes(pull, "rebase")
        self._date_landings(repository, merged)
        work.request_restaging(repository)
        work.request_routing_of_all(repository)
        yield repository
        self._ending.touch()

    def _clear_unfinished_telling(self) -> None:
        with transaction.atomic():
            Job.objects.all().delete()
            Repository.objects.all().delete()
            Roster.objects.all().delete()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _write_history(self, project: SampleProject, pulls: list[Script]) -> None:
        for change in read_script("history.yaml"):
            author, at = change["by"], self._ago(change)
            if number := change.get("number"):
                project.push(number, change, message=change["title"], author=author, at=at, is_open=False)
            project.land(
                change, message=_landing_message(change, change.get("read_by", ())), author=author, at=at
            )
        for pull in pulls:
            message, is_open = _message(pull), not pull.get("closed")
            project.push(
                pull["number"], pull, message=message, author=pull["by"], at=self._ago(pull), is_open=is_open
            )

    @transaction.atomic
    def _connect(self) -> Repository:
        repository = add_repository(str(self._folder), actor=Origin.COMMAND, name=NAME)
        repository.is_public = True
        repository.save(update_fields=["is_public"])
        team.assemble(repository)
        for issue in read_script("issues.yaml"):
            self._file(repository, issue)
        return repository

    def _file(self, repository: Repository, script: Script) -> None:
        closed_at = self._ago(script, "closed_days_ago") if "closed_days_ago" in script else None
        issue = issues.store_issue(
            repository,
            script["number"],
            script["title"],
            script["body"],
            author=identity.for_handle(script["by"]),
            is_open=closed_at is None,
            created_at=self._ago(script),
            updated_at=closed_at or self._ago(script),
            closed_at=closed_at,
            labels=script.get("labels", ()),
            assignees=map(identity.for_handle, script.get("assignees", ())),
        )
        for step in _steps(script):
            steps.play_on_issue(step, issue, self._ago(step))

    def _play(self, repository: Repository, pull: Script, to_play: list[Script]) -> None:
        for step in to_play:
            steps.play(step, repository.pulls.get(number=pull["number"]), self._ago(step))

    def _push(self, project: SampleProject, pull: Script) -> None:
        for step in _steps(pull, "push"):
            at = self._ago(step)
            project.push(pull["number"], step, message=step["push"], author=pull["by"], at=at, is_open=True)

    def _rebase(self, project: SampleProject, pull: Script) -> None:
        for step in _steps(pull, "rebase"):
            project.rebase(
                pull["number"], pull, message=_message(pull), author=pull["by"], at=self._ago(step)
            )

    def _move_main(self, project: SampleProject, merged: list[Script]) -> None:
        for pull in sorted(merged, key=lambda pull: -pull["merged_days_ago"]):
            message = _landing_message(pull, (step["by"] for step in _steps(pull, "by")))
            project.squash(
                pull["number"], message=message, author=pull["by"], at=self._ago(pull, "merged_days_ago")
            )
        lately = read_script("lately.yaml")
        project.land(lately, message=lately["title"], author=lately["by"], at=self._ago(lately))

    # A sync dates what it sees from the moment that it saw it.

    def _date_pushes(self, pull: Script, kind: str) -> None:
        for step in _steps(pull, kind):
            self._date(pull, Event.Kind.PUSHED, self._ago(step))

    def _date_landings(self, repository: Repository, merged: list[Script]) -> None:
        for pull in merged:
            at = self._ago(pull, "merged_days_ago")
            self._date(pull, Event.Kind.MERGED, at)
            repository.pulls.filter(number=pull["number"]).update(closed_at=at, updated_at=at)
        restage_each(repository, repository.pulls.filter(state=PullRequest.State.MERGED))
        conflicting = repository.pulls.filter(has_conflict=True)
        conflicting.update(conflict_seen_at=self._ago(read_script("lately.yaml")))

    def _date(self, pull: Script, kind: Event.Kind, at: datetime) -> None:
        Event._base_manager.filter(pull__number=pull["number"], kind=kind, at__gte=self._now).update(at=at)

    def _ago(self, step: Script, key: str = "days_ago") -> datetime:
        return self._now - timedelta(days=step[key])


def _steps(script: Script, having: str = "days_ago") -> list[Script]:
    return [step for step in script.get("then", ()) if having in step]


def _until_push(pull: Script) -> list[Script]:
    return list(takewhile(lambda step: not step.keys() & {"push", "rebase"}, _steps(pull)))


def _landing_message(change: Script, readers: Iterable[str]) -> str:
    subject = change["title"] + (f" (#{change['number']})" if "number" in change else "")
    trailers = (f"Reviewed-by: {who} <{who}@users.noreply.example.org>" for who in dict.fromkeys(readers))
    return "\n".join([subject, "", *trailers])


def _message(pull: Script) -> str:
    return f"{pull['title']}\n\n{pull['body']}"
