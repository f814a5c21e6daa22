"""What each release stored must open, whole, in this version. Its files are never made again."""

import json
from importlib.metadata import version

import pytest
from django.apps import apps
from django.test import Client

from reviewhub.accounts.site import Credential
from reviewhub.operations.backups.restoring import restore
from reviewhub.pulls.models import PullRequest
from reviewhub.workflow.actions import reviews
from tests.support.stored import browser_of, person
from tests.upgrade.record import RELEASES

PEOPLES_WORK = ("pulls.event", "pulls.review", "pulls.dismissal", "reviewers.member", "reviewers.nomination")
PAGES = (
    "pulls",
    "pull/216",
    "pull/216/files",
    "pull/214/roadmap",
    "pull/214/package/REVIEW.md",
    "pulls/related",
)
PAGES += ("issues/244", "insights/rules", "roster/track-record", "roster/candidates", "settings/slack")


def without_additions(reply, earlier):
    """A later version may add keys."""
    if isinstance(reply, dict) and isinstance(earlier, dict):
        return {key: without_additions(reply.get(key), value) for key, value in earlier.items()}
    if isinstance(reply, list) and isinstance(earlier, list) and len(reply) == len(earlier):
        return list(map(without_additions, reply, earlier))
    return reply


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    "release", sorted({version("reviewhub"), *(path.stem for path in RELEASES.glob("*.zip"))})
)
def test_the_data_of_a_release_opens_and_can_be_worked_on(release):
    recorded = json.loads((RELEASES / f"{release}.json").read_text())

    manifest, _ = restore(RELEASES / f"{release}.zip")

    for label in PEOPLES_WORK:
        assert apps.get_model(label)._base_manager.count() == manifest.tables[label].rows > 0
    script = Client(headers={"Authorization": f"Bearer {recorded['token']}"})
    for address, earlier in recorded["replies"].items():
        assert without_additions(script.get(address).json(), earlier) == earlier, address
    assert Credential.WEBHOOK.read() == ("kept-across-releases",)
    browser = browser_of("admin")
    assert {browser.get(f"/sample/lantern/{page}").status_code for page in PAGES} == {200}
    pull = PullRequest.objects.get(number=233)
    reviews.mark_ready(pull.pk, actor=person("maya"), seen_head=pull.head, note="Still works.")
    assert PullRequest.objects.get(number=233).stage == "ready_for_committer"
