import pytest

from reviewhub.accounts.models import GitHubToken
from reviewhub.pulls.models import Repository
from reviewhub.workflow.actions import deliveries, labels, triage
from reviewhub.workflow.refusals import NotAllowed
from tests.support.github import faults
from tests.support.github.automation import automation_of
from tests.support.github.writing import too_late

LOST_REPLY = too_late(faults.bad_gateway)


def start_ci(desk, number=1, *, by=None):
    pull = desk.pull(number)
    triage.start_ci(pull.pk, actor=by or desk.reviewer, seen_head=pull.head)


def test_a_label_that_is_there_is_removed_first_and_only_once(desk):
    desk.configure(ci_trigger="label", ci_argument="run-ci")
    desk.remote.label("Run-CI")
    desk.github.inject(LOST_REPLY, on="unlabel", times=1)
    desk.github.inject(faults.hang_up, on="label", times=1)
    start_ci(desk)

    desk.finish()

    assert (desk.written, desk.remote.labels, desk.fates) == (
        ["unlabel", "label", "label"],
        ["run-ci"],
        ["sent"],
    )
    assert desk.read().events.filter(kind__contains="labeled").count() == 1


def test_the_exact_comment_is_the_persons_own_wherever_it_can_be(desk):
    desk.configure(ci_trigger="comment", ci_argument="/ci run")
    start_ci(desk)
    desk.finish()
    desk.github.inject(faults.bad_credentials, on="comment", times=1)
    start_ci(desk, 2, by=desk.second)

    desk.finish()

    said = [(each.author.login, each.body) for pull in desk.hosted.pulls.values() for each in pull.comments]
    assert said == [("reviewer", "/ci run"), ("operator", "/ci run")]
    assert not GitHubToken.objects.filter(person=desk.second).exists()


@pytest.mark.parametrize("fault", [faults.bad_gateway, LOST_REPLY])
def test_each_dispatch_starts_one_run_though_runs_do_not_tell_whose_they_are(desk, fault):
    desk.configure(ci_trigger="dispatch", ci_argument="ci.yml", ci_input="number")
    desk.github.inject(fault, on="dispatch", times=1)
    start_ci(desk, 1)
    start_ci(desk, 2)

    desk.finish()

    assert [run.inputs for run in automation_of(desk.hosted).runs] == [{"number": "1"}, {"number": "2"}]
    assert desk.fates == ["sent", "sent"]


def test_the_latest_run_of_each_workflow_is_run_again_once(desk):
    desk.configure(ci_trigger="rerun")
    automation = automation_of(desk.hosted)
    old, *latest = [
        automation.run(name, desk.remote.head, "failure") for name in ("ci.yml", "ci.yml", "docs.yml")
    ]

    def finishes_at_once(request, usual):
        usual()
        latest[0].conclusion = "failure"

    desk.github.inject(finishes_at_once, on="rerun", times=1)
    start_ci(desk, 1)
    start_ci(desk, 2)
    desk.finish()

    assert [run.attempt for run in (old, *latest)] == [1, 2, 2]
    assert desk.fates == ["sent", "refused: GitHub has no finished workflow run of this head to run again."]


def test_only_the_waiting_runs_of_the_head_that_was_seen_are_approved(desk):
    desk.configure(ci_trigger="approve_run")
    heads = [desk.remote.head, desk.remote.head, desk.others[0].head]
    runs = [automation_of(desk.hosted).run("ci.yml", head, "action_required") for head in heads]
    desk.github.inject(LOST_REPLY, on="approve_run", after=1, times=1)
    start_ci(desk)

    desk.finish()

    assert ([run.conclusion for run in runs], desk.fates) == ([None, None, "action_required"], ["sent"])


def test_nothing_starts_ci_once_the_head_has_moved(desk):
    def push_unseen():
        for conclusion, workflow in (("failure", "ci.yml"), ("action_required", "docs.yml")):
            automation_of(desk.hosted).run(workflow, desk.remote.head, conclusion)
        desk.remote.push({"surprise.py": f"# After {desk.remote.head}\n"})

    for trigger in Repository.CiTrigger:
        desk.configure(ci_trigger=trigger, ci_argument="ci.yml")
        push_unseen()
        start_ci(desk)
        desk.finish()
        assert desk.pull().head == desk.remote.head
    desk.configure(ci_trigger="label", ci_argument="run-ci")
    push_unseen()
    for name in ("Run-CI", "ready"):
        labels.add(desk.pk, actor=desk.committer, name=name)
    desk.finish()

    assert [fate.startswith("refused: The head has moved") for fate in desk.fates] == [True] * 7
    assert (desk.written, desk.pull().labels.count()) == ([], 0)
    with pytest.raises(NotAllowed, match="older head"):
        deliveries.retry(desk.pk, actor=desk.reviewer, delivery_id=desk.pull().deliveries.first().pk)
