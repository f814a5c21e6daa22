import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from reviewhub.accounts.models import ApiToken
from reviewhub.analysis.standards import Choice, parse_standards
from reviewhub.insights import rule_health
from reviewhub.insights.scope import Scope
from reviewhub.pulls.models import FindingOutcome
from reviewhub.pulls.standards import in_force
from reviewhub.workflow.actions import accounts, standards
from tests.support.pages import Page
from tests.support.project import NAME
from tests.support.pushing import ASSERT, EVAL
from tests.support.stored import StoredRepository, browser_of, person

PAGE, API = f"/{NAME}/insights/rules", f"/api/v1/repos/{NAME}"


@pytest.fixture
def site(db):
    site = StoredRepository()
    site.open(1)
    accounts.account_for("admin", make_admin=True)
    return site


def had(site, rule, source="rule", *, dismissal=None, **fates):
    same = {"repository": site.repository, "pull": site.pull(1), "rule": rule, "source": source}
    FindingOutcome.objects.bulk_create(
        FindingOutcome(
            **same,
            fingerprint=f"{rule}{fate}{n}",
            title="Bad",
            fate=fate,
            dismissal=dismissal,
            at=timezone.now(),
        )
        for fate, number in fates.items()
        for n in range(number)
    )


def figures(site):
    return {each.key: each for each in rule_health.figures(Scope(site.repository, AnonymousUser()))}


def test_shares_need_enough_decided_findings_and_the_noisy_lead(site, client, django_assert_max_num_queries):
    had(site, EVAL, dismissed=9, open=50)
    had(site, ASSERT, fixed=2, dismissed=6, merged=2, open=1, ended=3, dropped=1)
    had(site, "team/gone", fixed=10)
    had(site, "lint:R 1&", "tool", hidden=1)

    with django_assert_max_num_queries(10):
        found = figures(site)

    assert list(found) == ["rules", "tools", "dismissals"]
    assert [(row.label, row.note, [cell.value for cell in row.cells]) for row in found["rules"].rows] == [
        (ASSERT, "Noisy", [2, 6, 2, 1, 4, 0.2, 0.6]),
        (EVAL, "", [0, 9, 0, 50, 0, None, None]),
        ("team/gone", "Not in use", [10, 0, 0, 0, 0, 1.0, 0.0]),
    ]
    assert "`code/broken-import`" in found["rules"].notes[-1]
    cells = [*found["rules"].rows[0].cells, found["tools"].rows[0].cells[4]]
    lengths = [client.get(cell.address).text.count("#finding-") for cell in cells]
    assert lengths == [cell.listed for cell in cells] == [2, 6, 2, 1, 4, 10, 10, 1]


def test_reasons_are_shown_as_text_and_bad_addresses_are_refused(site, client):
    said = {"by": person("reviewer"), "reason": "<i>Meant</i>", "at": timezone.now()}
    had(site, ASSERT, dismissed=1, dismissal=site.pull(1).dismissals.create(fingerprint="f", **said))

    page = Page.at(client, PAGE)
    listed = client.get(f"{API}/insights/rules/findings", {"result": "dismissed"}).json()

    assert "<i>Meant</i>" in page.text
    assert "reviewer: <i>Meant</i>" in page.follow(ASSERT).text
    assert [(each["number"], each["reason"]) for each in listed["items"]] == [(1, "<i>Meant</i>")]
    for query in ({}, {"rule": ASSERT, "result": "best"}, {"rule": "a\0"}):
        assert client.get(f"{PAGE}/findings", query).status_code == 400


def test_an_admin_switches_a_rule_off_on_the_spot_and_undoes_it(site):
    had(site, ASSERT, dismissed=10)
    for_others = Page.at(browser_of("committer"), PAGE)
    assert "Only admins can switch rules off." in for_others.text
    assert f"Switch off {ASSERT}" not in for_others.buttons

    admin = browser_of("admin")
    page = Page.at(admin, PAGE).press(f"Switch off {ASSERT}")

    assert ASSERT not in in_force(site.repository, "main").standards.searches
    assert f'"{ASSERT}" = "off"' in page.text
    assert f"Switch on {ASSERT}" in Page.at(admin, f"/{NAME}/rules").buttons
    assert "Undo" not in Page.at(admin, PAGE).buttons

    assert f"Switch off {ASSERT}" in page.press("Undo").buttons
    assert ASSERT in in_force(site.repository, "main").standards.searches


def test_the_lines_shown_for_an_own_rule_switch_it_off_in_its_file(site, client):
    text = '[rules."team/foo"]\ntitle = "Foo"\nwhy = "Why"\nhow = "How"\ntext = "foo"\n'
    standards.choose(site.repository, actor=person("admin"), choice=Choice("ours.toml", text))
    headers = {"Authorization": f"Bearer {ApiToken.objects.issue(person('admin'))}"}

    sent = {"rule": "team/foo", "is_on": False}
    reply = client.post(f"{API}/rules/switches", sent, content_type="application/json", headers=headers)

    assert [(each["rule"], each["by"]) for each in reply.json()] == [("team/foo", "admin")]
    table, line = client.get(PAGE).context["switches"].off["team/foo"].standards_lines.splitlines()
    written = parse_standards(text.replace(table, f"{table}\n{line}"))
    assert written.fingerprint == in_force(site.repository, "main").standards.fingerprint
