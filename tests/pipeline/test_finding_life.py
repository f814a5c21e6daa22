"""What people have decided about findings, where pushes, returns to old heads and a model's runs meet."""

import pytest

from reviewhub.analysis.secrets import MASK
from reviewhub.pipeline.model import jobs
from reviewhub.pulls import piles
from reviewhub.pulls.models import ModelReply, ModelReview
from reviewhub.workflow.actions import findings, model_reviews, model_settings, own_findings, reviews
from reviewhub.workflow.model_choice import ModelChoice
from reviewhub.workflow.refusals import Invalid
from tests.support.findings import write_finding
from tests.support.github.syncing import read
from tests.support.jobs import run_jobs

PATH, LEAK = "widgets/core.py", "return sum(range(turns - 1))"
CODE = f"def spin():\n    turns = 3\n    {LEAK}\n"
SECRET = "q7Zk2Lm9Xw4Rt8Vb"


def use_model(project, server, name="scripted"):
    wanted = ModelChoice(url=server.url, name=name)
    model_settings.set_up(project.repository, actor=project.admin, wanted=wanted, key=None)


def act(project, action, *, by="reviewer", **details):
    pull = project.pull()
    action(pull.pk, actor=project.person(by), seen_head=pull.head, **details)


def ask(project):
    act(project, model_reviews.ask)
    run_jobs()
    return project.pull().revision.findings.get(source="model")


def return_to(project, head):
    project.git.git("update-ref", "refs/pull/1/head", head)
    read(project.repository)


def test_decisions_outlast_another_model_and_returns_to_old_heads(project, model_server):
    first = project.open(1, {PATH: CODE})
    model_server.find(LEAK)
    use_model(project, model_server)
    advice = ask(project).fingerprint
    act(project, findings.answer, by="author", fingerprint=advice, text="It is meant.")
    assert not piles.waiting_answers()
    act(project, model_reviews.confirm, fingerprint=advice)
    assert piles.waiting_answers()

    use_model(project, model_server, "another")
    again = ask(project)
    assert (again.fingerprint, again.source_name, again.counts) == (advice, "scripted", True)
    assert "has not looked" not in project.api_of(None).get("/pulls/1").text

    reviewer = project.person("reviewer")
    moved, mended = (write_finding(first, reviewer, title=title, path=PATH, line=2) for title in "AB")
    second = project.push(1, {PATH: f"import os\n\n\n{CODE}"})
    act(project, model_reviews.unconfirm, fingerprint=advice)
    act(project, own_findings.edit, fingerprint=moved, line=6)
    act(project, own_findings.edit, fingerprint=mended, title="Better")
    act(project, findings.answer, by="author", fingerprint=mended, text="It is done.")
    act(project, own_findings.mark_fixed, fingerprint=mended)
    assert not piles.waiting_answers()

    def counted():
        rows = project.pull().revision.findings.exclude(source="rule")
        return {row.title: row.places[0].line for row in rows if row.counts}

    return_to(project, first.head)
    assert project.pull().finding_counts is None  # Nobody can act on its old findings meanwhile.
    run_jobs()
    assert counted() == {"A": 3, "Better": 2}

    return_to(project, second.head)
    run_jobs()
    assert counted() == {"A": 6}

    project.pull().revision.findings.update(is_outdated=True)
    with pytest.raises(Invalid, match="cannot be stored"):
        act(project, own_findings.edit, fingerprint=moved, path="a\ud800")
    with pytest.raises(Invalid, match="cannot be stored"):
        act(project, own_findings.withdraw, fingerprint="a\0")


def test_a_run_yields_to_a_push_to_a_late_secret_and_to_switching_off(project, model_server, monkeypatch):
    pull = project.open(1, {PATH: CODE.replace("3", f'connect("{SECRET}")')})
    model_server.find("connect(")
    use_model(project, model_server)
    act(project, model_reviews.ask)
    ask_model = jobs.ask_model

    def overtaken(*arguments):
        project.git.push_pull(1, {PATH: "def spin():\n    return 4\n"}, onto="refs/pull/1/head")
        read(project.repository)
        return ask_model(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(jobs, "ask_model", overtaken)
        jobs.review_pull(pull.pk)
    assert not pull.revision.findings.filter(source="model")
    assert not ModelReview.objects.exists()

    pull.revisions.update(commands=[f"pytest {SECRET}"])
    act(project, reviews.comment, body=f'That was `api_key = "{SECRET}"`.')
    stored = str([*ModelReply.objects.values_list("text"), *pull.revisions.values_list("commands")])
    assert (stored.count(SECRET), stored.count(MASK)) == (0, 3)

    def switched_off(*arguments):
        model_settings.switch_off(project.repository, actor=project.admin)
        return ask_model(*arguments)

    run_jobs()
    model_server.requests.clear()
    monkeypatch.setattr(jobs, "ask_model", switched_off)
    act(project, model_reviews.ask)
    run_jobs()
    assert (model_server.requests, ModelReply.objects.count()) == ([], 0)
