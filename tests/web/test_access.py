"""Getting in: hosts, links and the first admin."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from reviewers.models import Person, Role
from reviewhub.accounts.models import SignInLink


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
