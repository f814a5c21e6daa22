from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from reviewers.models import Person
from reviewhub.cli import hosting, links
from reviewhub.cli.base import ReviewHubCommand
from reviewhub.cli.web_processes import WebProcesses, shared_timings


class Command(ReviewHubCommand):
    help = "Serve the pages and the API, and nothing else."
    is_for_production = True

    def add_arguments(self, parser: CommandParser) -> None:
        hosting.add_address_options(parser)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        site, stop = hosting.Site(host, port), hosting.Stop()
        with shared_timings(), WebProcesses(site, stop, settings.WEB_PROCESSES) as processes:
            self._invite(site)
            for _ in stop.ticks(1):
                processes.restart_dead()

    def _invite(self, site: hosting.Site) -> None:
        links.remember_site(site.url)
        self.stdout.write(f"ReviewHub is running at {links.site_url()}.")
        if not Person.objects.filter(is_admin=True).exists():
            self.stdout.write(f"Become its first admin with this one-use link: {links.sign_in_link(None)}")
        self.stdout.flush()
