"""Every address, tried by every kind of visitor."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import get_resolver, reverse
from django.utils import timezone

from reviewers.models import Person, Role
from reviewhub.accounts.models import ApiToken, SignInLink
from tests.support.project import BROKEN_IMPORT, NAME

VISITORS = (None, "outsider", "reviewer", "admin")
ANYONE, REDIRECTS, MISSING = (200, 200, 200, 200), (302, 302, 302, 302), (404, 404, 404, 404)
ROSTER_OR_ADMIN, ROSTER, ADMIN = (302, 403, 302, 302), (302, 403, 302, 403), (302, 403, 403, 200)

ABOUT_THE_SITE = {
    "home": ("get", REDIRECTS),
    "health": ("get", ANYONE),
    "repositories": ("get", ANYONE),
    "add-repository": ("get", ADMIN),
    "rules": ("get", ANYONE),
    "theme": ("post", REDIRECTS),
    "sign-in": ("get", ANYONE),
    "github-sign-in": ("post", MISSING),  # until it is set up; see test_sign_in.py
    "github-callback": ("get", MISSING),
    "github-disconnect": ("post", REDIRECTS),
    "account": ("get", (302, 200, 200, 200)),
    "revoke-token": ("post", (302, 404, 404, 302)),
    "use-link": ("get", (403, 302, 302, 302)),
    "welcome": ("get", REDIRECTS),
    "sign-out": ("post", REDIRECTS),
    "play-part": ("post", MISSING),
}
ABOUT_A_REPOSITORY = {
    "repository": ("get", REDIRECTS),
    "queue": ("get", ANYONE),
    "queue-status": ("get", ANYONE),
    "assign-many": ("post", REDIRECTS),
    "sync": ("post", ROSTER_OR_ADMIN),
    "repository-rules": ("get", ANYONE),
    "choose-standards": ("get", ADMIN),
    "roster": ("get", ANYONE),
    "roster-import": ("get", ADMIN),
    "roster-add": ("get", ADMIN),
    "roster-member": ("get", ADMIN),
    "pull": ("get", ANYONE),
    "pull-files": ("get", ANYONE),
    "pull-file": ("get", ANYONE),
    "pull-activity": ("get", ANYONE),
    "assign": ("post", ROSTER_OR_ADMIN),
    "enrol-and-assign": ("post", ROSTER_OR_ADMIN),
    "unassign": ("post", ROSTER_OR_ADMIN),
    "review": ("post", ROSTER),
    "dismiss": ("post", ROSTER),
    "restore": ("post", ROSTER),
    "analyse-again": ("post", ROSTER_OR_ADMIN),
}
EXPECTED = ABOUT_THE_SITE | ABOUT_A_REPOSITORY


@pytest.fixture
def visit(project):
    pull = project.open(1, BROKEN_IMPORT)
    values = {"full_name": NAME, "number": 1, "secret": "spent", "person_id": project.author.pk}
    ApiToken.objects.issue(project.author)
    values["token_id"] = ApiToken.objects.get().pk
    values["file_id"] = pull.revision.files.get().pk
    form = {"head": pull.head, "handle": "reviewer", "verdict": "approve", "reason": "Fine", "part": "maya"}
    form["fingerprint"] = pull.revision.findings.get().fingerprint

    def visit(name, browser):
        parameters = get_resolver().reverse_dict[name][0][0][1]
        url = reverse(name, kwargs={parameter: values[parameter] for parameter in parameters})
        return browser.post(url, form) if EXPECTED[name][0] == "post" else browser.get(url)

    return visit


def test_every_address_has_an_entry():
    assert {name for name in get_resolver().reverse_dict if isinstance(name, str)} == EXPECTED.keys()


def test_each_visitor_gets_what_their_role_allows(project, visit):
    statuses = {
        name: tuple(visit(name, project.browser_of(v)).status_code for v in VISITORS) for name in EXPECTED
    }

    assert statuses == {name: expected for name, (_, expected) in EXPECTED.items()}


def test_a_private_repository_does_not_exist_for_outsiders(project, visit):
    project.set_public(False)
    outsider = project.browser_of("outsider")

    assert {visit(name, outsider).status_code for name in ABOUT_A_REPOSITORY} == {404}
    assert NAME not in visit("repositories", outsider).text


def test_every_form_needs_its_csrf_token(project, visit):
    forged = Client(enforce_csrf_checks=True)
    forged.force_login(project.person("committer"))

    assert {visit(name, forged).status_code for name, (verb, _) in EXPECTED.items() if verb == "post"} == {
        403
    }


@pytest.mark.django_db
def test_an_unknown_host_is_refused_with_the_remedy(client):
    response = client.get("/", headers={"Host": "rebound.example.org"})

    assert response.status_code == 400
    assert "REVIEWHUB_URL" in response.text


def test_a_link_signs_in_once_and_not_after_a_day(project):
    link, old = (reverse("use-link", args=[SignInLink.objects.issue(project.admin)]) for _ in range(2))
    SignInLink.objects.filter(pk=SignInLink.objects.last().pk).update(
        expires_at=timezone.now() - timedelta(seconds=1)
    )

    assert Client().head(link).status_code == 405
    assert Client().get(link, follow=True).context["user"] == project.admin
    assert [Client().get(each).status_code for each in (link, old)] == [403, 403]


def test_the_first_sign_in_makes_one_admin_with_the_role_they_choose(project):
    Person.objects.update(is_admin=False)
    first, second = Client(), Client()
    for browser in (first, second):
        browser.get(reverse("use-link", args=[SignInLink.objects.issue(None)]))

    assert "not a GitHub handle" in first.post("/-/welcome", {"handle": "a b", "role": "committer"}).text
    first.post("/-/welcome", {"handle": "@lead", "role": "committer"})
    assert (
        "There is an admin already" in second.post("/-/welcome", {"handle": "late", "role": "committer"}).text
    )

    lead = Person.objects.get(is_admin=True)
    assert (lead.handle, project.repository.roster.role_of(lead)) == ("lead", Role.COMMITTER)


def test_in_the_demo_one_can_be_only_a_sample_person_and_add_nothing_real(project, settings):
    settings.DEMO = True
    maya, browser = project.person("maya"), project.browser_of("admin")

    assert browser.post("/-/add", {"source": str(project.git.path)}).status_code == 403
    assert browser.post("/-/play", {"part": "admin"}).status_code == 404
    assert browser.post("/-/play", {"part": "maya"}, follow=True).context["user"] == maya
