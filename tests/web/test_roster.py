from reviewers.models import Role, Sig
from reviewhub.pulls.models import Event
from reviewhub.workflow.actions import accounts, assignments, escalations
from tests.support.jobs import run_jobs
from tests.support.project import NAME
from tests.support.stored import StoredRepository, browser_of, person

ROSTER = f"/{NAME}/roster"


def test_the_page_shows_roles_areas_and_load(project, client):
    pull = project.open(1, {"widgets/scheduler.py": "x = 1\n"})
    assignments.assign(pull.pk, actor=project.admin, handle="reviewer")

    context = client.get(ROSTER).context

    assert [(title, [(str(m.person), load) for m, load, _ in rows]) for title, rows in context["groups"]] == [
        ("Committers", [("committer", 0)]),
        ("Reviewers", [("reviewer", 1), ("second-reviewer", 0)]),
        ("Emeritus", [("retired", 0)]),
    ]


def test_an_admin_adds_a_person_and_sets_their_role_and_address(db):
    StoredRepository()
    accounts.account_for("admin", make_admin=True)
    browser, ada, grace = browser_of("admin"), person("ada"), person("grace")
    browser.post(f"{ROSTER}/add", {"handle": "ada", "role": "reviewer"})
    browser.post(f"{ROSTER}/{grace.pk}", {"role": "reviewer"})

    for _ in range(2):
        browser.post(f"{ROSTER}/{ada.pk}", {"role": "committer", "address": "Ada@example.org"})

    assert (ada.memberships.get().role, grace.memberships.get().role) == (Role.COMMITTER, Role.REVIEWER)
    assert list(Event.objects.filter(person=ada).values_list("text", flat=True)) == [
        "Role: none → reviewer",
        "Role: reviewer → committer",
        "Added the commit address ada@example.org",
    ]


def test_a_sigs_questions_follow_its_members_and_outlive_it(db):
    site = StoredRepository()
    accounts.account_for("admin", make_admin=True)
    browser, pull = browser_of("admin"), site.open(1)
    ids = dict(site.repository.roster.members.values_list("person__handle", "pk"))

    def turn_after(path, **form):
        assert browser.post(f"{ROSTER}/sigs/{path}", form).status_code == 302
        run_jobs()
        return [turn.who for turn in pull.turns.all()]

    turn_after("add", name="Core", members=[ids["reviewer"]])
    escalations.escalate(pull.pk, actor=person("committer"), question="One pool?", sig="Core")
    sig = Sig.objects.get()
    for mistake in (
        {"name": "core", "members": [ids["reviewer"]]},
        {"name": "Old", "members": [ids["retired"]]},
    ):
        assert browser.post(f"{ROSTER}/sigs/add", mistake).status_code == 422
    assert browser_of("committer").post(f"{ROSTER}/sigs/{sig.pk}/remove").status_code == 403
    assert "Edit the SIG Core" in browser.get(ROSTER).text

    assert turn_after(sig.pk, name="Core", members=[ids["second-reviewer"]]) == ["second-reviewer"]
    assert turn_after(f"{sig.pk}/remove") == ["pool:committers"]
    assert list(Event.objects.filter(actor=person("admin")).values_list("text", flat=True)) == [
        "Added the SIG Core, with reviewer",
        "Changed the SIG Core\nMembers: reviewer → second-reviewer",
        "Removed the SIG Core, which had second-reviewer",
    ]
