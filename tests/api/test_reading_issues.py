import pytest

from reviewhub.accounts.models import ApiToken
from reviewhub.pulls.models import Issue
from reviewhub.workflow.actions import issues
from tests.support.project import NAME
from tests.support.stored import person
from tests.support.stored_issues import StoredIssues

API = f"/api/v1/repos/{NAME}/issues"


@pytest.fixture
def stored(db):
    stored = StoredIssues()
    first = stored.report(1, body="It hangs")
    second = stored.advise(stored.report(2), labels=["hang"], people=["reviewer"], originals=[first])
    stored.link(second, 10)
    stored.link(second, 11, closes=False)
    stored.report(3, advised_at=None)
    stored.report(4, state=Issue.State.GONE)
    return stored


def test_a_list_is_searched_and_paged_longest_wait_first(stored, client):
    def listed(**query):
        reply = client.get(API, query).json()
        return reply["count"], [item["number"] for item in reply["items"]]

    assert listed() == (3, [1, 2, 3])
    assert listed(limit=1, offset=1) == (3, [2])
    assert listed(q="is:needs_triage") == (2, [1, 3])
    assert [client.get(API, query).status_code for query in ({"q": "is:pr"}, {"limit": -1})] == [422, 422]


def test_advice_has_reasons_and_is_null_until_it_is_known(stored, client):
    first, second, third = client.get(API).json()["items"]

    assert (first["suggested_labels"], third["suggested_labels"]) == ([], None)
    assert second["suggested_labels"] == [{"name": "hang", "reason": "Issues like it have hang."}]
    assert [each["number"] for each in second["likely_originals"]] == [1]
    assert second["fixes"] == [{"number": 10, "title": "Change 10", "stage": "needs_reviewer"}]
    assert [each["number"] for each in second["mentions"]] == [11]
    assert (second["status"], second["comments"]) == ("has_fix", None)


def test_one_issue_tells_what_was_done_and_what_you_cannot_do(stored, client):
    token = {"Authorization": f"Bearer {ApiToken.objects.issue(person('reviewer'))}"}
    first = client.get(f"{API}/1", headers=token).json()
    assert (first["body"], [each["number"] for each in first["likely_repeats"]]) == ("It hangs", [2])
    assert list(first["you"]["cannot"]) == ["close_as_duplicate"]

    stored.allow_writes()
    issues.close_as_duplicate(Issue.objects.get(number=2).pk, actor=person("reviewer"), original=1)
    second = client.get(f"{API}/2").json()

    assert (second["status"], second["duplicate_of"], second["you"]) == ("closed", 1, None)
    assert [each["kind"] for each in second["events"]] == ["closed_as_duplicate"]
    assert [each["state"] for each in second["writes"]] == ["sending"]
    assert [client.get(f"{API}/{number}").status_code for number in (4, 10, 10**30)] == [404, 404, 404]
