import pytest

from reviewhub.jobs.models import Job
from reviewhub.pulls import work
from reviewhub.pulls.models import Delivery, Event, Repository, Upkeep
from reviewhub.workflow.actions import accounts
from reviewhub.workflow.actions import settings as actions
from reviewhub.workflow.refusals import NotAllowed
from reviewhub.workflow.write_settings import CredentialKind, WriteSettings
from tests.support.pages import Page
from tests.support.project import NAME
from tests.support.stored import StoredRepository, assign, browser_of, person

SETTINGS = f"/{NAME}/settings"
MISTAKES = [
    ({"ci_trigger": "label"}, "ci_argument"),
    ({"ci_trigger": "label", "ci_argument": "x" * 51}, "ci_argument"),
    ({"ci_trigger": "comment", "ci_argument": "/ci\nrun"}, "ci_argument"),
    ({"ci_trigger": "dispatch", "ci_argument": "../ci.yml"}, "ci_argument"),
    ({"ci_trigger": "dispatch", "ci_argument": "ci.yml", "ci_input": "a b"}, "ci_input"),
    ({"ci_trigger": "telepathy"}, "ci_trigger"),
    ({"ci_trigger": "label", "ci_argument": "go", "ready_label": "Go"}, "ready_label"),
    ({"ready_label": "hold"}, "ready_label"),
    ({"status_report": "check"}, "status_report"),
]


@pytest.fixture
def site(db, settings):
    settings.GITHUB_TOKEN = "a-token"
    accounts.account_for("admin", make_admin=True)
    return StoredRepository()


def changes():
    return list(Event.objects.filter(kind=Event.Kind.SETTINGS_CHANGED).values_list("text", flat=True))


def test_switching_on_is_logged_and_brings_open_pull_requests_into_step(site):
    pull, browser = site.open(1), browser_of("admin")
    Job.objects.all().delete()
    form = {"writes": "on", "ci_trigger": "comment", "ci_argument": "/ci run", "ci_input": "left over"}

    browser.post(SETTINGS, form)
    since = Repository.objects.get().writes_since
    assert Job.objects.filter(kind=work.RESTAGE.name).exists()
    Job.objects.all().delete()
    for _ in range(2):
        browser.post(SETTINGS, form | {"ready_label": "for-committer"})

    assert since is not None
    assert Repository.objects.values_list("writes_since", "ci_input").get() == (since, "")
    assert Job.objects.get(kind=work.START_UPKEEP.name).subject == pull.repository_id
    assert changes() == [
        "Writing to GitHub: off → on\nHow CI starts: not set → post an exact comment `/ci run`",
        "Ready label: none → `for-committer`",
    ]
    log = browser.get(f"{SETTINGS}/log").text
    assert log.index("<code>for-committer</code>") < log.index("off → on") < log.index("Added: committer")

    browser.post(SETTINGS, {})
    assert WriteSettings.of(Repository.objects.get()) == WriteSettings()


def test_a_mistake_is_named_at_its_field_and_changes_nothing(site):
    browser = browser_of("admin")

    for typed, field in MISTAKES:
        response = browser.post(SETTINGS, {"writes": "on"} | typed)
        assert (response.status_code, list(response.context["form"].errors)) == (422, [field])
        assert all(f'value="{text}"' in response.text for name, text in typed.items() if text != "telepathy")

    assert WriteSettings.of(Repository.objects.get()) == WriteSettings()
    assert changes() == []


def test_writing_needs_github_a_credential_and_an_admin(site, settings):
    browser, wanted = browser_of("admin"), WriteSettings(writes=True, status_report="check")
    settings.GITHUB_TOKEN = ""
    assert "no credential" in browser.post(SETTINGS, {"writes": "on"}).context["form"].errors["writes"][0]
    assert browser_of("committer").post(SETTINGS, {"writes": "on"}).status_code == 403
    assert browser_of("committer").get(f"{SETTINGS}/log").status_code == 403
    with pytest.raises(NotAllowed):
        actions.change(
            site.repository, actor=person("committer"), wanted=wanted, credential=CredentialKind.APP
        )

    actions.change(site.repository, actor=person("admin"), wanted=wanted, credential=CredentialKind.APP)
    assert WriteSettings.of(Repository.objects.get()) == wanted

    Repository.objects.update(source=Repository.Source.GIT, writes_since=None)
    assert "read from git" in browser.post(SETTINGS, {"writes": "on"}).context["form"].errors["writes"][0]


def test_the_page_gives_the_webhooks_address_and_what_github_refused(site):
    assign(site.open(1), "reviewer")
    Delivery.objects.update(state=Delivery.State.REFUSED, reason="Not a collaborator")

    page = Page(None, browser_of("admin").get(SETTINGS))

    assert "/-/webhook" in page.html
    assert "committer asked for a review from reviewer" in page.text
    assert "Not a collaborator" in page.text


def test_refused_upkeep_is_listed(site):
    Upkeep.objects.create(pull=site.open(1), report_problem="Resource not accessible")

    assert "Resource not accessible" in browser_of("admin").get(SETTINGS).text
