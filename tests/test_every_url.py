"""Every address of the pages and the API, tried by every kind of visitor."""

import re
from urllib.parse import urlsplit

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve
from django.utils import timezone

from reviewhub.accounts.models import ApiToken
from reviewhub.analysis.outline.values import Outline
from reviewhub.api.urls import api
from reviewhub.pulls import issues
from reviewhub.pulls.models import Delivery, Event, Repository, Review
from reviewhub.pulls.roadmaps import alignment_of
from reviewhub.workflow.actions import escalations, findings, nominations, own_findings, reviews
from reviewhub.workflow.actions import issues as issue_actions
from tests.support.addresses import ABOUT_A_REPOSITORY, ABOUT_THE_SITE, ANYONE, EVERYTHING
from tests.support.project import BROKEN_IMPORT
from tests.support.slack import add_channel

USUAL_FIELDS = {
    "area": "docs",
    "handle": "second-reviewer",
    "verdict": "approve",
    "to": "committer",
    "name": "bug",
    "original": 2,
    "of": 2,
    "days": 1,
    "path": "widgets/core.py",
    "sig": "Core",
    "decider": "sig:Core",
    "part": "maya",
    "severity": "P2",
    "state": "done",
}


class Site:
    """A pull request on which every action has something to act on. No job runs, so nothing calls GitHub."""

    def __init__(self, project):
        project.propose(2)
        issue = issues.store_issue(project.repository, 7, "Roadmap", "- [ ] Paint it")
        pull, reviewer = project.open(1, BROKEN_IMPORT, "A secret plan for #7"), project.person("reviewer")
        on_github = {"source": "github", "writes_since": timezone.now(), "ci_trigger": "rerun"}
        Repository.objects.update(**on_github)
        fingerprint = pull.revision.findings.get().fingerprint
        draft = own_findings.Draft(severity="P3", title="Unclear", what="The name.")
        own = own_findings.add(pull.pk, actor=reviewer, seen_head=pull.head, draft=draft)
        objection = {"verdict": Review.Verdict.REQUEST_CHANGES, "seen_head": pull.head, "body": "No"}
        reviews.review(pull.pk, actor=project.person("second-reviewer"), **objection)
        findings.answer(pull.pk, actor=project.author, fingerprint=fingerprint, text="Unused")
        escalations.escalate(pull.pk, actor=reviewer, question="Why?", committer="committer")
        issue_actions.escalate(issue.pk, actor=reviewer, question="Why?", committer="committer")
        Delivery.objects.update(state=Delivery.State.REFUSED)
        pull.revision.comparisons.create(since_head="0" * 40)
        project.repository.labels.create(name="bug")
        case = dict.fromkeys(["reviews", "judgment", "communication", "standards"], "Good")
        nomination = nominations.nominate(
            project.repository,
            actor=project.person("committer"),
            handle="author",
            organisation="Acme",
            case=case,
        )
        channel = add_channel(project.repository, "http://127.0.0.1:9/services/T/B/x")
        self.browsers = {who: project.browser_of(who) for who in ANYONE}
        self.scripts = {who: project.api_of(who).client for who in ANYONE}
        self.ids = {
            "token": ApiToken.objects.get(person=project.author).pk,
            "person": reviewer.pk,
            "sig": project.repository.roster.sigs.create(name="Core").pk,
            "area_id": project.repository.roster.areas.get(slug="docs").pk,
            "candidate": project.author.pk,
            "nomination": nomination.pk,
            "channel": channel.pk,
            "message": channel.messages.create(kind="test").pk,
            "file": pull.revision.files.get().pk,
            "question": str(pull.escalations.get().pk),
            "delivery": pull.deliveries.last().pk,
            "fingerprint": fingerprint,
            "own": own.fingerprint,
            "head": pull.head,
            "issue": 7,
            "issue_question": issue.escalations.get().pk,
            "issue_delivery": issue.deliveries.get().pk,
            "item": alignment_of(pull, Outline()).roadmaps[0].items[0].key,
        }
        words = dict.fromkeys(["reason", "note", "body", "text", "title", "what"], "Because")
        self.fields = self.ids | words | USUAL_FIELDS

    def visit(self, who, method, address, extra=None, client=None):
        """The response, and whether it left an event. Everything is then put back."""
        url, fields = address.format(**self.ids), self.fields | (extra or {})
        fields |= {name: text.format(**self.ids) for name, text in fields.items() if isinstance(text, str)}
        is_api = url.startswith("/api/")
        client = client or (self.scripts if is_api else self.browsers)[who]
        options = {"data": fields} if method in ("POST", "PATCH") else {}
        options |= {"content_type": "application/json"} if is_api and options else {}
        cookies, events = {name: each.value for name, each in client.cookies.items()}, Event.objects.count()
        with transaction.atomic():
            response = getattr(client, method.lower())(url, **options)
            has_acted = Event.objects.count() > events
            transaction.set_rollback(True)
        client.cookies.clear()
        client.cookies.load(cookies)
        return response, has_acted


@pytest.fixture
def site(project):
    return Site(project)


def is_turned_away(response):
    return response.status_code in (401, 403, 404) or response.get("Location", "").startswith("/-/sign-in")


def routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + str(each.pattern).removeprefix("^")
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def test_every_address_has_an_entry():
    entered = [(method, re.sub(r"{\w+}", "1", urlsplit(url).path)) for method, url, *_ in EVERYTHING]

    assert {resolve(path).route for _, path in entered} == set(routes(get_resolver().url_patterns))
    for template, operations in api.get_openapi_schema()["paths"].items():
        pattern = re.sub(r"{\w+}", "[^/]+", template.replace("{number}", r"\d+"))
        assert {m.lower() for m, path in entered if re.fullmatch(pattern, path)} == set(operations), template


def test_each_visitor_gets_what_their_role_allows(site):
    wrong = []
    for method, address, allowed, *extra in EVERYTHING:
        for who in ANYONE:
            response, has_acted = site.visit(who, method, address, *extra)
            if is_turned_away(response) == (who in allowed) or (has_acted and who not in allowed):
                wrong.append((method, address, who, response.status_code))

    assert wrong == []


def test_a_private_repository_does_not_exist_for_those_off_its_roster(project, site):
    project.set_public(False)

    for who in (None, "outsider", "author"):
        for method, address, _, *extra in ABOUT_A_REPOSITORY:
            response, _ = site.visit(who, method, address, *extra)
            assert response.status_code == 404 or (who is None and is_turned_away(response)), (who, address)
        for method, address, _ in ABOUT_THE_SITE:
            response, _ = site.visit(who, method, address)
            assert not re.search("widgets|secret plan", response.text + response.get("Location", "")), address


def test_no_form_is_taken_without_its_csrf_token(project, site):
    forged = Client(enforce_csrf_checks=True)
    forged.force_login(project.admin)

    for method, address, _, *extra in (*ABOUT_THE_SITE, *ABOUT_A_REPOSITORY):
        if method != "GET":
            response, _ = site.visit("admin", method, address, *extra, client=forged)
            is_api = address.startswith("/api/")
            assert response.status_code == 401 if is_api else "expired" in response.text, address
