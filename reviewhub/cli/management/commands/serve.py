import os
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.db import OperationalError, connection
from filelock import FileLock, Timeout

from reviewers.models import Person
from reviewhub.cli import hosting, links
from reviewhub.cli.base import ReviewHubCommand, choose_repository, ensure_database
from reviewhub.cli.progress_bars import ProgressBars
from reviewhub.cli.roster_files import read_roster
from reviewhub.cli.web_processes import WebProcesses, shared_timings
from reviewhub.demo import cast
from reviewhub.demo.story import Story
from reviewhub.errors import BadInput
from reviewhub.jobs import schedule
from reviewhub.jobs.workers import STOPPING, Workers
from reviewhub.operations import safety
from reviewhub.pipeline import mirror_pruning, pruning
from reviewhub.pipeline.sources import add_repository
from reviewhub.pulls import work
from reviewhub.pulls.models import Origin, Repository
from reviewhub.pulls.progress import Progress
from reviewhub.workflow.actions import roster_imports

WATCH_SECONDS = 0.5


class Command(ReviewHubCommand):
    help = "Run the pages, the workers and the schedule, until Ctrl-C."
    needs_database = False  # not before the port and the data folder are ours

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", nargs="?", metavar="SOURCE", help="owner/name, a git URL or a folder")
        parser.add_argument("--name", default="", metavar="OWNER/NAME", help="what to call a git source")
        parser.add_argument("--roster", metavar="FILE", help="a page of reviewers to import")
        parser.add_argument("--demo", action="store_true", help="show a sample project; needs no network")
        hosting.add_address_options(parser)
        parser.add_argument("--no-browser", action="store_true", help="only print the sign-in link")

    def handle(self, *, source: str | None, name: str, roster: str | None, **options: Any) -> None:
        if settings.DEMO and (source or name or roster):
            raise BadInput(
                "The demo has a repository and a roster of its own. Give --demo alone, or leave it out."
            )
        if name and not source:
            raise BadInput("--name needs a SOURCE to name.")
        if (settings.PUBLIC_URL or connection.vendor != "sqlite") and not settings.DEMO:
            safety.refuse_if_unsafe()  # It is meant for other people too.
        site = hosting.Site(options["host"], options["port"])
        with _data_folder_to_ourselves(), shared_timings():
            ensure_database()
            self._take_in(source, name, roster)
            links.remember_site(site.url)
            # On a laptop, it may never run for the hour that the schedule waits.
            work.request_following_of_the_clock()
            pruning.start()
            stop, bars = hosting.Stop(), ProgressBars()
            for repository in Repository.objects.all():
                bars.expect(repository)
            with (
                Workers() as workers,
                WebProcesses(site, stop, settings.WEB_PROCESSES - 1) as helpers,  # Before any thread.
                schedule.running(),
                site.serving(),
            ):
                mirror_pruning.start()
                if settings.DEMO:
                    self._prepare_demo(stop, workers)
                if not stop.is_requested:
                    self._invite(open_browser=not options["no_browser"])
                _watch(stop, workers, helpers, bars)
                self.stderr.write(STOPPING, style_func=str)
        self.stderr.write("Stopped.", style_func=str)

    def _take_in(self, source: str | None, name: str, roster: str | None) -> None:
        page = read_roster(roster) if roster else None
        repository = add_repository(source, actor=Origin.COMMAND, name=name) if source else None
        if page:
            repository = repository or choose_repository(None, option="SOURCE")
            result = roster_imports.import_page(repository, actor=Origin.COMMAND, page=page)
            self.stderr.write(f"Roster: {result}.", style_func=str)
        for repository in Repository.objects.all():
            work.request_sync(repository)

    def _prepare_demo(self, stop: hosting.Stop, workers: Workers) -> None:
        story = Story()
        if story.is_told:
            return
        self.stderr.write("Building the sample project. This takes half a minute, once.", style_func=str)
        for repository in story.unfold():
            for _ in stop.ticks():
                workers.restart_dead()
                if not Progress.of(repository).is_busy:
                    break
            else:
                return

    def _invite(self, *, open_browser: bool) -> None:
        admins = Person.objects.filter(is_admin=True).order_by("pk")
        person = cast.person_playing(cast.Part.REVIEWER) if settings.DEMO else admins.first()
        self.stdout.write(f"ReviewHub is running at {links.site_url()}. Ctrl-C stops it.")
        self.stdout.write(f"Sign in with this one-use link: {links.sign_in_link(person)}")
        self.stdout.flush()
        # With no screen, `webbrowser` would start a text browser in this terminal.
        has_screen = sys.platform != "linux" or {"BROWSER", "DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
        if open_browser and has_screen:
            # A link of its own, so that the printed one stays good.
            threading.Thread(target=webbrowser.open, args=[links.sign_in_link(person)], daemon=True).start()


def _watch(stop: hosting.Stop, workers: Workers, helpers: WebProcesses, bars: ProgressBars) -> None:
    with bars:
        for _ in stop.ticks(WATCH_SECONDS):
            helpers.report_dead()
            with suppress(OperationalError):  # the workers log it, and it may pass
                workers.tend()
                for repository in Repository.objects.all():
                    bars.show(repository)


@contextmanager
def _data_folder_to_ourselves() -> Iterator[None]:
    try:
        held = FileLock(settings.DATA_DIR / "serve.lock").acquire(timeout=0)
    except Timeout:
        raise BadInput(
            f"ReviewHub is already serving {settings.DATA_DIR}, at {links.site_url()}. "
            "Use that one, or set REVIEWHUB_DATA_DIR to another folder."
        ) from None
    with held:
        yield
