import json
import socket
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import Error as DatabaseError

from reviewhub.analysis.wording import count
from reviewhub.cli.base import ReviewHubCommand, create_database_if_new
from reviewhub.git.command import installed_version
from reviewhub.jobs import runner
from reviewhub.jobs.models import Job
from reviewhub.operations.health import failed_jobs, repositories, services
from reviewhub.operations.health.results import Result, Verdict
from reviewhub.pipeline.checkups import checkup_of
from reviewhub.pulls.models import Repository
from reviewhub.reports.prose import printable

_MARKS = {Verdict.OK: "ok", Verdict.WARNING: "WARN", Verdict.FAILURE: "FAIL"}


class Command(ReviewHubCommand):
    help = "Check the database, the broker, the workers, git, GitHub and the syncs. Exit 1 if any fails."
    needs_database = False  # It reports a database that is down, and upgrades none.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--retry", action="store_true", help="first give failed jobs another try")
        parser.add_argument("--format", choices=["text", "json"], default="text")

    def handle(self, *, retry: bool, **options: Any) -> None:
        with suppress(DatabaseError):  # The first check reports it.
            create_database_if_new()
        if retry and not services.database().has_failed:
            self.stderr.write(f"Retrying {count(runner.retry(Job.objects.all()), 'job')}.", style_func=str)
        checks = list(_checks())
        if options["format"] == "json":
            rows = [{"repository": repository or None, **asdict(result)} for repository, result in checks]
            self.stdout.write(json.dumps({"checks": rows}, indent=2))
        else:
            for repository, result in checks:
                self._print(f"{repository}: {result.subject}" if repository else result.subject, result)
        if failed := sum(result.has_failed for _, result in checks):
            raise CommandError(f"{count(failed, 'check')} failed.")

    def _print(self, subject: str, result: Result) -> None:
        self.stdout.write(printable(f"{_MARKS[result.verdict]:5} {subject}: {result.found}"))
        if result.remedy:
            self.stdout.write(f"      {result.remedy}")


def _checks() -> Iterator[tuple[str, Result]]:
    """Each with the name of its repository, if it has one."""
    database, *others = services.essentials()
    here = {socket.gethostname(): installed_version()}
    others += [services.git(here)] if database.has_failed else services.the_rest(here)
    yield from (("", result) for result in (database, *others))
    if database.has_failed:
        return
    for each in failed_jobs.latest():
        yield "", Result(f"Job {each.job.kind} {each.about}".strip(), Verdict.WARNING, each.job.error)
    for repository in Repository.objects.all():
        checkup = checkup_of(repository) if repository.is_on_github else None
        yield from (
            (repository.full_name, result) for result in repositories.results_for(repository, checkup)
        )
