import pytest
from django.utils import timezone

from reviewhub.jobs.models import Job
from reviewhub.pipeline import access, pruning
from reviewhub.pipeline.mirror_pruning import prune_mirrors
from reviewhub.pulls.models import ChangedFile, Delivery, Dismissal, Event, Finding, Repository, Review, Write
from reviewhub.workflow.actions import findings, labels, own_findings, reviews
from tests.support.github import syncing
from tests.support.github.writing import Desk
from tests.support.jobs import run_jobs
from tests.support.project import BROKEN_IMPORT, NAME
from tests.support.slack import Clock


@pytest.fixture
def prune_after(monkeypatch):
    clock = Clock(monkeypatch)

    def prune(days):
        clock.wait(days=days)
        pruning.start()
        run_jobs()
        prune_mirrors()

    return prune


def decisions():
    own = Finding.objects.filter(source="reviewer")
    return [
        list(rows.order_by("pk").values()) for rows in (Event.objects, Review.objects, Dismissal.objects, own)
    ]


def test_old_analyses_go_and_what_people_did_stays(project, prune_after):
    pull, reviewer = project.open(1, BROKEN_IMPORT), project.person("reviewer")
    findings.dismiss(
        pull.pk, actor=reviewer, fingerprint=pull.revision.findings.get().fingerprint, reason="Meant"
    )
    draft = own_findings.Draft(severity="P3", title="Unclear", what="The name.")
    own_findings.add(pull.pk, actor=reviewer, seen_head=pull.head, draft=draft)
    reviews.mark_ready(pull.pk, actor=reviewer, seen_head=pull.head, note="")
    project.push(1, {"widgets/a.py": "print(missing)\n"})
    project.push(1, {"widgets/a.py": "A = 1\n"})
    heads = list(project.push(1, {"widgets/b.py": "B = 1\n"}).revisions.order_by("pk"))
    ended = project.open(2, {"docs/x.md": "No last newline"})
    project.merge(2)
    Job.objects.create(
        kind="sync", subject=99, lane="bulk", priority=0, state="failed", failed_at=timezone.now()
    )
    (stray := access.mirrors_folder() / "99.git").mkdir()
    mirror, script = access.mirror_of(project.repository), project.api_of("reviewer")
    before, reports = decisions(), [script.get(f"/pulls/{number}").json()["report"] for number in (1, 2)]
    files = ChangedFile.objects.exclude(patch="").count()

    prune_after(days=80)
    assert (ChangedFile.objects.exclude(patch="").count(), Job.objects.count()) == (files, 1)
    prune_after(days=20)

    assert decisions() == before
    assert [script.get(f"/pulls/{number}").json()["report"] for number in (1, 2)] == reports
    assert [head.files.exists() for head in heads] == [False, False, True, True]
    assert not heads[1].findings.filter(rule="code/undefined-name").exists()
    assert ended.revision.files.get().patch == ""
    page = project.browser_of(None).get(f"/{NAME}/pull/2/files")
    assert "no longer kept" in page.text
    assert (Job.objects.count(), stray.exists()) == (0, False)
    Repository.objects.update(source="github")
    prune_mirrors()
    Repository.objects.update(source="git")
    refs = mirror.repo.text("for-each-ref", "--format=%(refname)")
    assert [each in refs for each in ("refs/pull/1/head", "refs/pull/2/head", ended.head)] == [
        True,
        False,
        False,
    ]

    project.git.git("update-ref", "refs/pull/1/head", heads[0].head)
    project.sync()
    assert heads[0].files.get().patch, "a pruned head that comes back is read again"
    assert project.pull(1).p0 == 0, "and its finding is still dismissed"


def test_a_damaged_mirror_keeps_no_other_from_being_pruned(project, caplog):
    project.open(1)
    damaged = access.mirror_of(project.repository).repo.path
    (damaged / "config").write_text("[")
    (stray := damaged.with_stem("99999")).mkdir()

    prune_mirrors()

    assert not stray.exists()
    assert f"The mirror of {NAME} could not be pruned" in caplog.text


def test_a_pruned_delivery_is_neither_read_back_nor_applied_again(db, github, prune_after):
    desk = Desk(github, pulls=1)
    desk.repository.labels.create(name="bug")
    desk.say("Hello.")
    labels.add(desk.pk, actor=desk.reviewer, name="bug")
    desk.finish()
    desk.read()
    desk.configure(writes_since=None)
    desk.say("Only here.")
    events = Event.objects.count()

    prune_after(days=100)
    assert (list(Delivery.objects.values_list("state", flat=True)), Write.objects.count()) == (["kept"], 0)
    desk.remote.labels.clear()
    syncing.make_sweep_due(desk.repository)

    assert not desk.read().labels.exists()
    assert Event.objects.count() == events
