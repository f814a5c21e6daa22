"""Plays the sample project's last few weeks through the real pipeline and the real actions."""

import shutil
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewers import identity
from reviewers.models import Person, Roster
from reviewhub.analysis.placing import ShownLines
from reviewhub.demo import team
from reviewhub.demo.project import SampleProject
from reviewhub.demo.scripts import read_script
from reviewhub.jobs.models import Job
from reviewhub.pipeline.sources import add_repository
from reviewhub.pulls import analyses, issues, work
from reviewhub.pulls.models import Assignment, Dismissal, Event, Origin, PullRequest, Repository, Review
from reviewhub.workflow.actions import (
    assignments,
    escalations,
    findings,
    own_findings,
    reviews,
    triage,
)

NAME = "sample/lantern"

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
        pulls: list[Script] = read_script("pulls.yaml")
        self._write_history(project, pulls)
        repository = self._connect()
        yield repository

        for pull in pulls:
            for step in pull.get("then", ()):
                if _is_push(step):
                    self._push(step, pull, project)
                else:
                    self._play(step, repository.pulls.get(number=pull["number"]))
        team.nominate(repository)
        work.request_sync(repository)
        yield repository

        for pull in pulls:
            for step in filter(_is_push, pull.get("then", ())):
                pushes = Event._base_manager.filter(pull__number=pull["number"], kind=Event.Kind.PUSHED)
                pushes.filter(at__gte=self._now).update(at=self._ago(step))
        conflicting = repository.pulls.filter(has_conflict=True)
        conflicting.update(conflict_seen_at=self._ago(read_script("lately.yaml")))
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
            subject, author, at = change["title"], change["by"], self._ago(change)
            if number := change.get("number"):
                project.push(number, change, message=subject, author=author, at=at, is_open=False)
                subject += f" (#{number})"
            trailers = [
                f"Reviewed-by: {who} <{who}@users.noreply.example.org>" for who in change.get("read_by", ())
            ]
            project.land(change, message="\n".join([subject, "", *trailers]), author=author, at=at)
        for pull in pulls:
            message, is_open = _message(pull), not pull.get("closed")
            project.push(
                pull["number"], pull, message=message, author=pull["by"], at=self._ago(pull), is_open=is_open
            )
        lately = read_script("lately.yaml")
        project.land(lately, message=lately["title"], author=lately["by"], at=self._ago(lately))

    @transaction.atomic
    def _connect(self) -> Repository:
        repository = add_repository(str(self._folder), actor=Origin.COMMAND, name=NAME)
        repository.is_public = True
        repository.save(update_fields=["is_public"])
        team.assemble(repository)
        for issue in read_script("issues.yaml"):
            issues.store_issue(repository, **issue)
        return repository

    def _push(self, step: Script, pull: Script, project: SampleProject) -> None:
        number, author, at = pull["number"], pull["by"], self._ago(step)
        if "rebase" in step:
            project.rebase(number, pull, message=_message(pull), author=author, at=at)
        else:
            project.push(number, step, message=step["push"], author=author, at=at, is_open=True)

    @transaction.atomic
    def _play(self, step: Script, pull: PullRequest) -> None:
        began, at, actor = (
            timezone.now(),
            self._ago(step),
            identity.for_handle(step.get("by", str(pull.author))),
        )
        if "assign" in step:
            assignments.assign(pull.pk, actor=actor, handle=step["assign"])
        elif "ready" in step:
            reviews.mark_ready(pull.pk, actor=actor, seen_head=pull.head, note=step["ready"])
        elif "reply" in step:
            reviews.comment(pull.pk, actor=actor, body=step["reply"])
        elif "dismiss" in step:
            findings.dismiss(pull.pk, actor=actor, fingerprint=_finding(pull, step), reason=step["dismiss"])
        elif "answer" in step:
            findings.answer(pull.pk, actor=actor, fingerprint=_finding(pull, step), text=step["answer"])
        elif "escalate" in step:
            escalations.escalate(pull.pk, actor=actor, question=step["escalate"], sig=team.SIG)
        elif "expedite" in step:
            triage.expedite(pull.pk, actor=actor, reason=step["expedite"], until=began + timedelta(days=14))
        else:
            verdict = next(verdict for verdict in Review.Verdict if verdict in step)
            sent = [_add_finding(pull, actor, **step["finding"])] if "finding" in step else []
            reviews.review(
                pull.pk, actor=actor, verdict=verdict, seen_head=pull.head, body=step[verdict], findings=sent
            )
        # Actions happen now. Only a story may move them into the past.
        for model in (Event, Review, Assignment, Dismissal):
            model._base_manager.filter(pull=pull, at__gte=began).update(at=at)

    def _ago(self, step: Script) -> datetime:
        return self._now - timedelta(days=step["days_ago"])


def _is_push(step: Script) -> bool:
    return "push" in step or "rebase" in step


def _message(pull: Script) -> str:
    return f"{pull['title']}\n\n{pull['body']}"


def _finding(pull: PullRequest, step: Script) -> str:
    return next(each.fingerprint for each in analyses.current_findings(pull) if each.rule == step["rule"])


def _add_finding(pull: PullRequest, actor: Person, at: dict[str, str], **words: Any) -> str:
    ((path, code),) = at.items()
    shown = ShownLines(path, pull.revisions.current().get().files.get(path=path).patch)
    line = next(number for number, text in shown.text.items() if code in text)
    draft = own_findings.Draft(path=path, line=line, **words)
    return own_findings.add(pull.pk, actor=actor, seen_head=pull.head, draft=draft).fingerprint
