import re
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewers.models import Person, Role
from reviewhub.pulls.models import Repository, SyncState
from reviewhub.workflow.actions import nominations
from reviewhub.workflow.actions.accounts import account_for
from tests.support.nominating import CASE, REMARK, nominate, pull, repository_with_committers
from tests.support.pages import Page
from tests.support.stored import browser_of, person

ROSTER = "/acme/widgets/roster"
CANDIDATES = f"{ROSTER}/candidates"


@pytest.fixture
def repository(db):
    account_for("admin", make_admin=True)
    return repository_with_committers()


def test_a_nomination_from_the_list_to_the_roster(repository, settings):
    settings.PUBLIC_URL = "https://reviews.example"
    pull(repository, 1, title="<b>Lock</b> it", reviews=[("cam", REMARK)])
    pull(repository, 2, reviews=[("cam", "LGTM")])

    progress = Page.at(browser_of("ann"), CANDIDATES).follow("cam")
    assert "Reviewed: 1 of 45" in progress.text
    assert progress.links["<b>Lock</b> it"] == "/acme/widgets/pull/1/activity"
    form = progress.follow("Nominate")
    assert "short of the rule of thumb, which would take 44 more reviewed" in form.text
    refused = form.press("Nominate", **CASE | {"standards": ""})
    assert (refused.status, CASE["judgment"] in refused.text) == (422, True)
    waiting = refused.press("Nominate", **CASE | {"reviews": "<script>@channel"})
    assert "from outside North Labs" in waiting.text
    assert "announcement" not in waiting.ids
    assert "Confirm as a reviewer" not in waiting.buttons

    listed = Page.at(browser_of("una"), CANDIDATES)
    assert "You can second it" in listed.text
    refused = listed.follow("Nomination of cam").press("Support the nomination", note="So kind.")
    assert (refused.status, "So kind." in refused.text) == (422, True)
    complete = refused.press("Support the nomination", organisation="East")
    assert "Nominated by ann (North Labs), una (East)." in complete.text
    assert f"https://reviews.example{ROSTER}/nominations/" in complete.text
    assert "<script>@" not in complete.html
    complete = complete.press("Take back my support").press("Support the nomination")
    done = complete.press("Confirm as a reviewer")

    assert "cam is now a reviewer." in done.text
    assert "Evidence, as it stood" in done.text
    assert repository.roster.role_of(person("cam")) == Role.REVIEWER


def test_a_page_that_others_overtook_says_so_and_keeps_what_was_typed(repository):
    sue = browser_of("sue")
    form = Page.at(sue, f"{ROSTER}/nominations/new?handle=cam")
    nomination = nominate(repository)

    refused = form.press("Nominate", **CASE | {"reviews": "My own words."})
    assert refused.status == 422
    assert "open nomination already" in refused.text
    assert "My own words." in refused.text

    stale = refused.follow("See the open nomination")
    ended = stale.press("Withdraw the nomination", reason="Too soon.")
    refused = stale.press("Support the nomination", note="My note.")
    assert (refused.status, "has been withdrawn" in refused.text, "My note." in refused.text) == (
        422,
        True,
        True,
    )
    for deed in ("confirm", "take-back"):
        assert sue.post(f"{ROSTER}/nominations/{nomination.pk}/{deed}").status_code == 422
    assert "Too soon." in ended.text
    assert CASE["judgment"] in ended.follow("Nominate again").text


def test_a_committer_looks_anyone_up(repository):
    plain = Person.objects.create(name="Dee Plain")
    repository.pulls.filter(pk=pull(repository, 1).pk).update(author=plain)
    pull(repository_with_committers("other/secret", is_public=False), 1, by="elsewhere")
    ann = browser_of("ann")

    def look_up(who):
        return Page(ann, ann.get(CANDIDATES, {"who": who}, follow=True))

    assert "Dee Plain is only a name" in look_up("dee plain").text
    assert "Already a reviewer" in look_up("@Reviewer").text
    assert "Check its spelling" in look_up("elsewhere").follow("nominate them all the same").text
    assert [look_up(who).status for who in ("a\0", "x" * 300, "@")] == [422, 422, 200]
    missing = [f"candidates/{person('elsewhere').pk}", f"candidates/{10**30}", f"nominations/{10**30}"]
    for path in [*missing, "nominations/new?handle=a%00"]:
        assert ann.get(f"{ROSTER}/{path}").status_code == 404


def test_nobody_else_can_tell_that_there_is_a_nomination(repository):
    pull(repository, 1, reviews=[("cam", REMARK)])
    browsers = [browser_of(handle) for handle in ("cam", "admin")]

    def seen(nomination_id):
        own = f"{CANDIDATES}/{person('cam').pk}"
        detail = f"{ROSTER}/nominations/{nomination_id}"
        paths = [CANDIDATES, own, detail, "/acme/widgets/settings/log", "/-/authors/unheard-of"]
        replies = [browser.get(path) for browser in browsers for path in paths]
        replies += [browser.post(f"{detail}/confirm") for browser in browsers]
        return [(each.status_code, re.sub(r'value="[^"]*"', "", each.text)) for each in replies]

    before = seen(999)
    nomination = nominate(repository)
    nominate(repository, "unheard-of")
    nominations.support(repository, nomination.pk, actor=person("una"), organisation="East")

    assert seen(nomination.pk) == before
    assert [status for status, _ in before[:10]] == [200, 200, 403, 403, 200, 200, 403, 403, 200, 200]
    assert "Your progress" in before[0][1]


def test_a_shared_roster_counts_everything_and_lists_what_the_viewer_may_see(repository):
    secret = repository_with_committers("acme/secret", is_public=False)
    Repository.objects.filter(pk=secret.pk).update(roster=repository.roster)
    pull(repository, 1, reviews=[("cam", REMARK)])
    pull(secret, 2, title="Hidden plan", reviews=[("cam", REMARK)])

    own = Page.at(browser_of("cam"), CANDIDATES)

    assert "Reviewed: 2 of 45" in own.text
    assert "1 in a private repository that you cannot see" in own.text
    assert not re.search("Hidden plan|acme/secret", own.html)
    assert "Hidden plan" in Page.at(browser_of("ann"), CANDIDATES).follow("cam").links


def test_an_admin_sets_the_thresholds_and_reads_further(repository):
    SyncState.objects.update(has_older_pulls=None)
    assert "the counts are not known" in Page.at(browser_of("admin"), CANDIDATES).text
    SyncState.objects.update(has_older_pulls=True, history_since=datetime(2024, 3, 5, 12, tzinfo=UTC))
    Repository.objects.update(reads_reviews=False)
    logged = repository.events.count()
    page = Page.at(browser_of("admin"), CANDIDATES)
    assert "Complete after 5 March 2024" in page.text
    assert "Reviewed: unknown" in page.text

    rule = page.follow("Change the rule of thumb")
    assert [rule.press("Save", reviewed_alone=bad).status for bad in ("0", "29", "9" * 30)] == [422] * 3
    rule.press("Save", merged="2")
    assert "2 merged and 30 reviewed" in rule.press("Save", merged="2").text

    further = page.follow("Read further back in acme/widgets")
    assert "Choose 2024-03-05 or earlier" in further.press("Read", since="2024-03-06").text
    further.press("Read", since="2023-01-01")
    assert "Reading back to 1 January 2023" in further.press("Read", since="2023-01-01").text
    assert 'hx-trigger="every' in Page.at(browser_of("cam"), f"{CANDIDATES}/reach").html
    SyncState.objects.update(paused_until=timezone.now() + timedelta(hours=1))
    reading = further.press("Read")
    assert re.search("back to the start.*rate limit was reached", reading.text)
    assert "Reading back" not in reading.press("Stop reading acme/widgets").text

    assert repository.events.count() == logged + 4
    ann = browser_of("ann")
    assert {ann.post(f"{CANDIDATES}/{path}").status_code for path in ("rule", "history", "history/stop")} == {
        403
    }


def test_pages_cost_the_same_queries_however_much_they_list(repository):
    ann = browser_of("ann")

    def cost(numbers):
        for number in numbers:
            pull(repository, number, by=f"writer-{number}", reviews=[("cam", REMARK)])
            nominations.withdraw(repository, nominate(repository).pk, actor=person("ann"))
            nominate(repository, f"writer-{number}")
        own = f"{CANDIDATES}/{person('cam').pk}"
        with CaptureQueriesContext(connection) as queries:
            assert [ann.get(path).status_code for path in (CANDIDATES, own)] == [200, 200]
        return len(queries)

    assert cost([1]) == cost([2, 3, 4])
