"""Keeps what this version stores, for every later one to open: `python -m tests.upgrade.record`."""

import json
import os
from importlib.metadata import version
from pathlib import Path

import django

RELEASES = Path(__file__).parent / "releases"
LOCATION = "/srv/lantern.git"
PULLS = (184, 208, 215, 216, 217, 224, 237, 239)
# Those that do not change with the clock.
LASTING = (
    "number",
    "title",
    "author",
    "head",
    "stage",
    "analysis",
    "findings",
    "report",
    "reviewers",
    "related",
)


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.core.management import call_command
    from django.test import Client

    from reviewhub.operations.backups.saving import back_up

    call_command("migrate", verbosity=0)
    token = fill()
    client = Client(headers={"host": "localhost", "Authorization": f"Bearer {token}"})
    replies = {}
    for number in PULLS:
        pull = client.get(address := f"/api/v1/repos/sample/lantern/pulls/{number}").json()
        replies[address] = {name: pull[name] for name in LASTING}
        replies[f"{address}/events"] = client.get(f"{address}/events").json()
    RELEASES.mkdir(exist_ok=True)
    back_up(RELEASES / f"{version('reviewhub')}.zip")
    lines = json.dumps({"token": token, "replies": replies}, separators=(",", ":"))
    (RELEASES / f"{version('reviewhub')}.json").write_text(lines + "\n")


def fill():
    """The demo, and what it lacks. Returns an admin's API token."""
    from reviewhub.accounts.models import ApiToken
    from reviewhub.accounts.site import Credential
    from reviewhub.demo.story import Story
    from reviewhub.pulls.models import Event, Repository
    from reviewhub.workflow.actions import reviews, site
    from tests.support.jobs import run_jobs
    from tests.support.slack import add_channel, an_admin
    from tests.support.stored import person

    for _ in Story().unfold():
        run_jobs()
    Repository.objects.update(location=LOCATION, source=Repository.Source.GITHUB)
    Event._base_manager.filter(kind=Event.Kind.REPOSITORY_ADDED).update(text=LOCATION)
    repository = Repository.objects.get()
    add_channel(repository, "http://127.0.0.1:9/services/T/B/x")
    site.set_credential(Credential.WEBHOOK, {"WEBHOOK_SECRET": "kept-across-releases"}, actor=an_admin())
    reviews.comment(repository.pulls.get(number=237).pk, actor=person("maya"), body="Kept here only.")
    return ApiToken.objects.issue(an_admin())


if __name__ == "__main__":
    main()
