"""Every address of the pages and the API, tried by every kind of visitor."""

import re
from datetime import timedelta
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
from tests.support.project import BROKEN_IMPORT, NAME
from tests.support.slack import add_channel

ANYONE = {None, "outsider", "author", "reviewer", "committer", "admin"}
SIGNED_IN, NOBODY = ANYONE - {None}, set()
AUTHOR, REVIEWER, COMMITTER, ADMIN = {"author"}, {"reviewer"}, {"committer"}, {"admin"}
ROSTER = REVIEWER | COMMITTER

PULL, API = f"/{NAME}/pull/1", f"/api/v1/repos/{NAME}/pulls"
ISSUE_API, SLACK = f"/api/v1/repos/{NAME}/issues/7", f"/{NAME}/settings/slack"
AREA, PROFILE = f"/{NAME}/roster/areas/{{area_id}}", f"/{NAME}/people/{{person}}"
CANDIDATES, NOMINATION = f"/{NAME}/roster/candidates", f"/{NAME}/roster/nominations/{{nomination}}"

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

# The method, the address, who gets through, and what to send besides the usual fields.
ABOUT_THE_SITE = [
    ("GET", "/", ANYONE),
    ("GET", "/healthz", ANYONE),
    ("GET", "/readyz", ANYONE),
    ("GET", "/metrics", ADMIN),
    *(("GET", f"/-/{page}", ADMIN) for page in ("status", "github", "access")),
    *(("POST", f"/-/status/{action}", ADMIN) for action in ("ask-github", "retry", "retry/1")),
    *(("POST", f"/-/github/{action}", ADMIN) for action in ("token", "token/remove")),
    *(("POST", f"/-/access/{action}", ADMIN) for action in ("admins", "bots", "reading", "invite")),
    ("GET", "/-/inbox", ANYONE),  # which leads a visitor to the authors' lists
    ("GET", "/-/authors", ANYONE),
    ("GET", "/-/authors/author", ANYONE),
    ("GET", "/-/find", ROSTER),
    ("GET", "/-/profile", SIGNED_IN),
    ("GET", "/api/v1/find", ROSTER),
    ("GET", "/api/v1/inbox/issues", SIGNED_IN),
    ("GET", "/-/pulls", ANYONE),
    ("GET", "/-/repositories", ANYONE),
    ("GET", "/-/add", ADMIN),
    ("POST", "/-/add", ADMIN),
    ("GET", "/-/rules", ANYONE),
    ("POST", "/-/theme", ANYONE),
    ("GET", "/-/sign-in", ANYONE),
    ("GET", "/-/sign-in/spent", SIGNED_IN),
    ("POST", "/-/sign-in/github", NOBODY),  # until it is set up
    ("GET", "/-/sign-in/github/callback", NOBODY),
    ("GET", "/-/welcome", ANYONE),
    ("POST", "/-/sign-out", ANYONE),
    ("POST", "/-/play", NOBODY),  # outside the demo
    ("GET", "/-/account", SIGNED_IN),
    ("POST", "/-/account/disconnect", SIGNED_IN),
    ("POST", "/-/account/tokens/{token}/revoke", AUTHOR | ADMIN),
    ("GET", "/api/v1/", NOBODY),
    ("GET", "/api/v1/repos/nothing", NOBODY),
    ("GET", "/api/v1/openapi.json", ANYONE),
    ("GET", "/api/v1/inbox", SIGNED_IN),
    ("GET", "/api/v1/authors/author", ANYONE),
]
ABOUT_A_REPOSITORY = [
    ("GET", f"/{NAME}", ANYONE),
    ("GET", f"/{NAME}/pulls", ANYONE),
    ("GET", f"/{NAME}/pulls/status", ANYONE),
    ("POST", f"/{NAME}/pulls/assign", ROSTER | ADMIN),
    ("GET", f"/{NAME}/pulls/related", ANYONE),
    ("GET", f"/{NAME}/pulls/related/told-apart", ANYONE),
    ("POST", f"/{NAME}/pulls/related/decide", ROSTER, {"pull": [1, 2]}),
    ("POST", f"/{NAME}/pulls/related/undo", ROSTER, {"pull": [1, 2]}),
    ("GET", f"/{NAME}/issues", ANYONE),
    ("GET", f"/{NAME}/issues/status", ANYONE),
    ("POST", f"/{NAME}/issues/label", ROSTER),
    ("POST", f"/{NAME}/issues/unlabel", ROSTER),
    ("GET", f"/{NAME}/issues/7", ANYONE),
    ("POST", f"/{NAME}/issues/7/add-label", ROSTER),
    ("POST", f"/{NAME}/issues/7/remove-label", ROSTER),
    ("POST", f"/{NAME}/issues/7/assign", ROSTER | ADMIN),
    ("POST", f"/{NAME}/issues/7/unassign", ROSTER | ADMIN),
    ("POST", f"/{NAME}/issues/7/close-as-duplicate", ROSTER),
    ("POST", f"/{NAME}/issues/7/reopen", ROSTER),
    ("POST", f"/{NAME}/issues/7/tell-apart", ROSTER),
    ("POST", f"/{NAME}/issues/7/untell-apart", ROSTER),
    ("POST", f"/{NAME}/issues/7/escalate", ROSTER),
    ("POST", f"/{NAME}/issues/7/answer-question", COMMITTER, {"question": "{issue_question}"}),
    ("POST", f"/{NAME}/issues/7/withdraw-question", REVIEWER, {"question": "{issue_question}"}),
    ("POST", f"/{NAME}/issues/7/retry-delivery", REVIEWER, {"delivery": "{issue_delivery}"}),
    ("GET", f"/api/v1/repos/{NAME}/issues", ANYONE),
    ("GET", ISSUE_API, ANYONE),
    ("POST", f"{ISSUE_API}/labels", ROSTER),
    ("DELETE", f"{ISSUE_API}/labels/bug", ROSTER),
    ("POST", f"{ISSUE_API}/assignees", ROSTER | ADMIN),
    ("DELETE", f"{ISSUE_API}/assignees/reviewer", ROSTER | ADMIN),
    ("POST", f"{ISSUE_API}/escalations", ROSTER),
    ("POST", f"{ISSUE_API}/escalations/{{issue_question}}/answer", COMMITTER),
    ("DELETE", f"{ISSUE_API}/escalations/{{issue_question}}", REVIEWER),
    ("POST", f"{ISSUE_API}/duplicate", ROSTER),
    ("DELETE", f"{ISSUE_API}/duplicate", ROSTER),
    ("POST", f"{ISSUE_API}/not-duplicates", ROSTER),
    ("DELETE", f"{ISSUE_API}/not-duplicates/2", ROSTER),
    ("POST", f"{ISSUE_API}/writes/{{issue_delivery}}/retry", REVIEWER),
    ("POST", f"/{NAME}/sync", ROSTER | ADMIN),
    ("GET", f"/{NAME}/insights", ANYONE),
    ("GET", f"/{NAME}/insights/backlog", ANYONE),
    ("GET", f"/{NAME}/insights/backlog/stages.csv", ANYONE),
    ("GET", f"/api/v1/repos/{NAME}/insights/backlog", ANYONE),
    ("GET", f"/{NAME}/insights/promises", ANYONE),
    ("GET", f"/{NAME}/insights/promises/rescue.csv", ANYONE),
    ("GET", f"/api/v1/repos/{NAME}/insights/promises/rescue", ANYONE),
    ("GET", f"/{NAME}/insights/rules", ANYONE),
    ("GET", f"/{NAME}/insights/rules/findings?rule=code/broken-import", ANYONE),
    ("GET", f"/api/v1/repos/{NAME}/insights/rules/findings", ANYONE),
    ("GET", f"/api/v1/repos/{NAME}/rules/switches", ANYONE),
    ("POST", f"/api/v1/repos/{NAME}/rules/switches", ADMIN, {"rule": "pr/size", "is_on": False}),
    ("POST", f"/{NAME}/rules/switch", ADMIN, {"rule": "pr/size"}),
    ("GET", f"/{NAME}/rules", ANYONE),
    ("POST", f"/{NAME}/rules/choose", ADMIN),
    ("GET", f"/{NAME}/roster", ANYONE),
    ("POST", f"/{NAME}/roster/import", ADMIN),
    ("POST", f"/{NAME}/roster/add", ADMIN),
    ("POST", f"/{NAME}/roster/{{person}}", ADMIN),
    ("POST", f"/{NAME}/roster/sigs/add", ADMIN),
    ("POST", f"/{NAME}/roster/sigs/{{sig}}", ADMIN),
    ("POST", f"/{NAME}/roster/sigs/{{sig}}/remove", ADMIN),
    ("GET", f"/{NAME}/roster/names", ADMIN),
    ("POST", f"/{NAME}/roster/names/{{person}}", ADMIN),
    ("POST", f"/{NAME}/roster/share", ADMIN),
    ("POST", f"/{NAME}/roster/part", ADMIN),
    ("POST", f"/{NAME}/roster/import/confirm", ADMIN),
    ("POST", f"/{NAME}/roster/files", ADMIN),
    ("POST", f"/{NAME}/roster/files/stop", ADMIN),
    ("GET", f"/{NAME}/roster.md", ANYONE),
    ("GET", f"/{NAME}/roster.csv", ANYONE),
    ("GET", f"/{NAME}/roster/track-record", ANYONE),
    ("GET", f"/{NAME}/roster/coverage", ANYONE),
    ("POST", f"/{NAME}/roster/areas/add", ADMIN),
    ("GET", AREA, ANYONE),
    ("POST", f"{AREA}/edit", ADMIN),
    ("POST", f"{AREA}/merge", ADMIN),
    ("POST", f"{AREA}/remove", ADMIN),
    ("POST", f"{AREA}/restore", ADMIN),
    ("GET", PROFILE, ANYONE),
    ("POST", f"{PROFILE}/edit", REVIEWER | ADMIN),
    ("POST", f"{PROFILE}/away", REVIEWER | ADMIN),
    ("POST", f"{PROFILE}/away/1/remove", REVIEWER | ADMIN),
    ("POST", f"{PROFILE}/confirm-area", REVIEWER | ADMIN),
    ("POST", f"{PROFILE}/decline-area", REVIEWER | ADMIN),
    ("GET", CANDIDATES, SIGNED_IN),
    ("GET", f"{CANDIDATES}/reach", SIGNED_IN),
    ("GET", f"{CANDIDATES}/{{candidate}}", AUTHOR | COMMITTER),
    ("POST", f"{CANDIDATES}/rule", ADMIN),
    ("POST", f"{CANDIDATES}/history", ADMIN),
    ("POST", f"{CANDIDATES}/history/stop", ADMIN),
    ("POST", f"/{NAME}/roster/nominations/new?handle=outsider", COMMITTER),
    ("GET", NOMINATION, COMMITTER),
    ("POST", f"{NOMINATION}/support", COMMITTER),
    ("POST", f"{NOMINATION}/take-back", COMMITTER),
    ("POST", f"{NOMINATION}/withdraw", COMMITTER),
    ("POST", f"{NOMINATION}/confirm", COMMITTER),
    ("POST", f"/{NAME}/pulls/distribute", ROSTER | ADMIN, {"pull": 1}),
    ("POST", f"/{NAME}/pulls/distribute/confirm", ROSTER | ADMIN),
    ("POST", f"/{NAME}/settings/automatic-assignment", ADMIN),
    ("GET", f"/{NAME}/settings", ADMIN),
    ("POST", f"/{NAME}/settings", ADMIN),
    ("GET", f"/{NAME}/settings/log", ADMIN),
    ("POST", f"/{NAME}/settings/remove", ADMIN),
    ("GET", f"/{NAME}/settings/model", ADMIN),
    ("POST", f"/{NAME}/settings/model", ADMIN),
    ("POST", f"/{NAME}/settings/model/off", ADMIN),
    ("GET", SLACK, ADMIN),
    ("GET", f"{SLACK}/preview", ADMIN),
    ("POST", f"{SLACK}/channels/add", ADMIN),
    ("POST", f"{SLACK}/channels/{{channel}}", ADMIN),
    ("POST", f"{SLACK}/channels/{{channel}}/test", ADMIN),
    ("POST", f"{SLACK}/channels/{{channel}}/remove", ADMIN),
    ("POST", f"{SLACK}/messages/{{message}}/retry", ADMIN),
    ("GET", PULL, ANYONE),
    ("GET", f"{PULL}/package", ANYONE),
    ("GET", f"{PULL}/package.zip", ANYONE),
    ("GET", f"{PULL}/package/REVIEW.md", ANYONE),
    ("GET", f"{PULL}/package/REVIEW.md/download", ANYONE),
    ("GET", f"{PULL}/roadmap", ANYONE),
    ("POST", f"{PULL}/correct-item", ROSTER),
    ("POST", f"{PULL}/undo-item", ROSTER),
    ("GET", f"{PULL}/findings/new", ROSTER),
    ("POST", f"{PULL}/findings/new", ROSTER, {"line": 1}),
    ("POST", f"{PULL}/findings/{{own}}/edit", REVIEWER, {"line": 1}),
    ("POST", f"{PULL}/withdraw-finding", REVIEWER, {"fingerprint": "{own}"}),
    ("POST", f"{PULL}/mark-fixed", ROSTER, {"fingerprint": "{own}"}),
    ("POST", f"{PULL}/mark-not-fixed", ROSTER, {"fingerprint": "{own}"}),
    ("GET", f"{PULL}/model-review", ANYONE),
    ("POST", f"{PULL}/ask-model", ROSTER | ADMIN),
    ("POST", f"{PULL}/confirm-finding", ROSTER),
    ("POST", f"{PULL}/unconfirm-finding", ROSTER),
    ("GET", f"{PULL}/files", ANYONE),
    ("GET", f"{PULL}/files/{{file}}", ANYONE),
    ("GET", f"{PULL}/activity", ANYONE),
    ("POST", f"{PULL}/viewed", SIGNED_IN),
    ("POST", f"{PULL}/snooze", SIGNED_IN),
    ("POST", f"{PULL}/wake", SIGNED_IN),
    ("POST", f"{PULL}/assign", ROSTER | ADMIN),
    ("POST", f"{PULL}/enrol", ROSTER | ADMIN),
    ("POST", f"{PULL}/unassign", ROSTER | ADMIN),
    ("POST", f"{PULL}/analyse", ROSTER | ADMIN),
    ("POST", f"{PULL}/refresh", ROSTER | ADMIN),
    ("POST", f"{PULL}/claim", ROSTER),
    ("POST", f"{PULL}/release", ROSTER),
    ("POST", f"{PULL}/hand-over", ROSTER | AUTHOR),
    ("POST", f"{PULL}/review", ROSTER),
    ("POST", f"{PULL}/send-back", COMMITTER, {"to": "reviewers"}),
    ("POST", f"{PULL}/dismiss-objection", COMMITTER),
    ("POST", f"{PULL}/escalate", ROSTER),
    ("POST", f"{PULL}/answer-question", COMMITTER),
    ("POST", f"{PULL}/withdraw-question", REVIEWER),
    ("POST", f"{PULL}/start-ci", ROSTER),
    ("POST", f"{PULL}/add-label", ROSTER),
    ("POST", f"{PULL}/remove-label", ROSTER),
    ("POST", f"{PULL}/add-area", ROSTER | ADMIN),
    ("POST", f"{PULL}/remove-area", ROSTER | ADMIN),
    ("POST", f"{PULL}/undo-area", ROSTER | ADMIN),
    ("POST", f"{PULL}/expedite", ROSTER, {"until": timezone.localdate() + timedelta(days=3)}),
    ("POST", f"{PULL}/stop-expediting", ROSTER),
    ("POST", f"{PULL}/close-as-duplicate", ROSTER),
    ("POST", f"{PULL}/reopen", ROSTER),
    ("POST", f"{PULL}/retry-delivery", REVIEWER),
    ("POST", f"{PULL}/dismiss", ROSTER),
    ("POST", f"{PULL}/restore", ROSTER),
    ("POST", f"{PULL}/answer-finding", AUTHOR),
    ("POST", f"{PULL}/accept-answer", ROSTER),
    ("POST", f"{PULL}/reopen-finding", ROSTER),
    ("GET", API, ANYONE),
    ("GET", f"{API}/1", ANYONE),
    ("GET", f"{API}/1/events", ANYONE),
    ("GET", f"{API}/1/changes?since={'0' * 40}", ANYONE),
    ("POST", f"{API}/1/viewed", SIGNED_IN),
    ("POST", f"{API}/1/snooze", SIGNED_IN),
    ("DELETE", f"{API}/1/snooze", SIGNED_IN),
    ("POST", f"{API}/1/reviewers", ROSTER | ADMIN),
    ("DELETE", f"{API}/1/reviewers/reviewer", ROSTER | ADMIN),
    ("POST", f"{API}/1/refresh", ROSTER | ADMIN),
    ("POST", f"{API}/1/claim", ROSTER),
    ("DELETE", f"{API}/1/claim", ROSTER),
    ("POST", f"{API}/1/hand-over", ROSTER | AUTHOR),
    ("POST", f"{API}/1/comments", ROSTER | AUTHOR),
    ("POST", f"{API}/1/reviews", ROSTER),
    ("POST", f"{API}/1/ready", ROSTER),
    ("POST", f"{API}/1/send-back", COMMITTER),
    ("POST", f"{API}/1/objections/second-reviewer/dismiss", COMMITTER),
    ("POST", f"{API}/1/escalations", ROSTER),
    ("POST", f"{API}/1/escalations/{{question}}/answer", COMMITTER),
    ("DELETE", f"{API}/1/escalations/{{question}}", REVIEWER),
    ("POST", f"{API}/1/ci", ROSTER),
    ("POST", f"{API}/1/labels", ROSTER),
    ("DELETE", f"{API}/1/labels/bug", ROSTER),
    ("POST", f"{API}/1/areas", ROSTER | ADMIN, {"name": "Docs"}),
    ("DELETE", f"{API}/1/areas/docs", ROSTER | ADMIN),
    ("DELETE", f"{API}/1/area-corrections/docs", ROSTER | ADMIN),
    ("POST", f"{API}/distribute/preview", ROSTER | ADMIN, {"numbers": [1]}),
    (
        "POST",
        f"{API}/distribute",
        ROSTER | ADMIN,
        {"rows": [{"number": 1, "head": "0", "handle": "reviewer"}]},
    ),
    ("POST", f"{API}/1/expedite", ROSTER),
    ("DELETE", f"{API}/1/expedite", ROSTER),
    ("POST", f"{API}/1/duplicate", ROSTER),
    ("DELETE", f"{API}/1/duplicate", ROSTER),
    ("GET", f"/api/v1/repos/{NAME}/related", ANYONE),
    ("POST", f"{API}/1/keep", ROSTER, {"close": [{"number": 2}]}),
    ("POST", f"{API}/1/not-duplicates", ROSTER, {"numbers": [2]}),
    ("DELETE", f"{API}/1/not-duplicates/2", ROSTER),
    ("POST", f"{API}/1/writes/{{delivery}}/retry", REVIEWER),
    ("POST", f"{API}/1/findings/{{fingerprint}}/dismiss", ROSTER),
    ("POST", f"{API}/1/findings/{{fingerprint}}/restore", ROSTER),
    ("POST", f"{API}/1/findings/{{fingerprint}}/answer", AUTHOR),
    ("POST", f"{API}/1/findings/{{fingerprint}}/accept", ROSTER),
    ("POST", f"{API}/1/findings/{{fingerprint}}/reopen", ROSTER),
    ("POST", f"{API}/1/findings", ROSTER, {"line": 1}),
    ("PATCH", f"{API}/1/findings/{{own}}", REVIEWER, {"line": 1}),
    ("DELETE", f"{API}/1/findings/{{own}}", REVIEWER),
    ("POST", f"{API}/1/findings/{{own}}/fixed", ROSTER),
    ("DELETE", f"{API}/1/findings/{{own}}/fixed", ROSTER),
    ("POST", f"{API}/1/findings/{{fingerprint}}/confirm", ROSTER),
    ("DELETE", f"{API}/1/findings/{{fingerprint}}/confirm", ROSTER),
    ("POST", f"{API}/1/model-review", ROSTER | ADMIN),
    ("POST", f"{API}/1/sarif?head={{head}}", ROSTER | ADMIN),
    ("DELETE", f"{API}/1/sarif?tool=ruff", ROSTER | ADMIN),
    ("GET", f"{API}/1/package", ANYONE),
    ("GET", f"{API}/1/package.zip", ANYONE),
    ("GET", f"{API}/1/package/REVIEW.md", ANYONE),
    ("GET", f"{API}/1/roadmap", ANYONE),
    ("POST", f"{API}/1/roadmap/{{issue}}/items/{{item}}/correction", ROSTER),
    ("DELETE", f"{API}/1/roadmap/{{issue}}/items/{{item}}/correction", ROSTER),
]
# These rewrite the address without looking anything up.
REDIRECTS = [("GET", f"{PULL}/commits", ANYONE), ("GET", f"{PULL}/changes", ANYONE)]
WEBHOOK = ("POST", "/-/webhook", NOBODY)  # It goes by a signature, not by who is signed in.
EVERYTHING = [*ABOUT_THE_SITE, *ABOUT_A_REPOSITORY, *REDIRECTS, WEBHOOK]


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
