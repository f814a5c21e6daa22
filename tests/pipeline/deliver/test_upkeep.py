import pytest

from reviewhub.pipeline.sync.echoes import STATUS_MARKER
from reviewhub.pulls import work
from reviewhub.pulls.models import Origin, Review
from reviewhub.workflow.actions import reviews
from tests.support.github import faults, syncing
from tests.support.github.automation import automation_of
from tests.support.github.writing import too_late
from tests.support.project import BROKEN_IMPORT, FILES

LOST_REPLY = too_late(faults.bad_gateway)


def hand_off(desk, number=1):
    pull = desk.pull(number)
    reviews.mark_ready(pull.pk, actor=desk.reviewer, seen_head=pull.head)
    desk.finish()


def object_to(desk, number=1):
    pull, verdict = desk.pull(number), Review.Verdict.REQUEST_CHANGES
    reviews.review(pull.pk, actor=desk.reviewer, verdict=verdict, body="Wait.", seen_head=pull.head)
    desk.finish()


def heard(desk):
    return [event.kind for event in desk.read().events.filter(origin=Origin.SOURCE).exclude(kind="pushed")]


def test_there_is_no_upkeep_until_it_is_asked_for(desk):
    hand_off(desk)
    desk.start_upkeep(ready_label="vetted", status_report="comment")
    desk.configure(writes_since=None)

    desk.finish()

    assert desk.written == ["review"]


def test_the_label_follows_the_stage_and_the_settings(desk):
    hand_off(desk)
    desk.github.inject(LOST_REPLY, on="label", times=1)
    desk.start_upkeep(ready_label="vetted")
    desk.finish()
    assert (desk.remote.labels, desk.others[0].labels) == (["vetted"], [])

    desk.start_upkeep(ready_label="checked")
    desk.finish()
    assert desk.remote.labels == ["checked"]

    object_to(desk)
    assert (desk.remote.labels, heard(desk)) == ([], [])


def test_a_label_that_someone_else_put_there_stays(desk):
    desk.configure(ready_label="vetted")
    desk.others[0].label("vetted")
    hand_off(desk)
    desk.remote.unlabel("vetted")
    desk.remote.label("vetted")
    desk.read()

    hand_off(desk, 2)
    for number in (1, 2):
        object_to(desk, number)

    assert (desk.remote.labels, desk.others[0].labels) == (["vetted"], ["vetted"])


@pytest.mark.parametrize(("name", "problem"), [("Ready", "starts CI"), ("hold", "changes the stage")])
def test_a_label_that_sets_something_off_is_not_kept(desk, name, problem):
    desk.configure(ready_label=name)

    hand_off(desk)

    assert (desk.written, problem in desk.pull().upkeep.problems[0]) == (["review"], True)


def test_a_refusal_is_stored_holds_nothing_up_and_is_tried_again_with_new_settings(desk):
    desk.github.inject(faults.forbidden, on="label")
    desk.configure(ready_label="vetted", status_report="comment")
    hand_off(desk)
    assert desk.written == ["review", "label", "comment"]
    assert desk.pull().upkeep.problems == [
        "GitHub refused: Resource not accessible by personal access token."
    ]

    desk.github.recover()
    desk.start_upkeep()
    desk.finish()

    assert (desk.remote.labels, desk.pull().upkeep.problems) == (["vetted"], [])


def test_one_comment_is_made_edited_in_place_and_made_again_if_deleted(desk):
    desk.others[0].close()
    desk.remote.comment("outsider", f"{STATUS_MARKER}\nAll is well.")
    desk.read()
    desk.github.inject(LOST_REPLY, on="comment", times=1)
    desk.start_upkeep(status_report="comment")
    desk.work()
    assert heard(desk) == ["commented"]

    hand_off(desk)
    forged, report = desk.remote.comments
    assert ("All is well" in forged.body, "**Stage:** Ready for a committer" in report.body) == (True, True)

    desk.github.requests.clear()
    work.request_upkeep(desk.read())
    desk.finish()
    assert desk.written == []

    desk.remote.comments.remove(report)
    desk.read()
    desk.finish()
    assert (desk.remote.comments[1].body, heard(desk)) == (report.body, ["commented"])

    desk.remote.merge()
    desk.read()
    desk.finish()
    assert [each.body.splitlines()[-1] for each in desk.remote.comments[1:]] == ["**Stage:** Merged"]
    assert desk.others[0].comments == []


def test_the_report_tells_stage_turn_and_findings_and_quotes_nothing_that_acts(desk, settings):
    settings.PUBLIC_URL = "https://hub.example"
    desk.hosted.commit(FILES)
    remote = desk.hosted.open_pull(BROKEN_IMPORT | {"@all /close.py": "print(nothing)\n"})
    syncing.sync(desk.repository)

    desk.start_upkeep(status_report="comment")
    desk.finish()

    text = remote.comments[0].body
    assert "**Stage:** Needs a reviewer\n\n**Whose turn:**\n\n- Reviewers: " in text
    counts = desk.pull(3).finding_counts
    assert f"**Open findings:** {counts['P0']} P0, " in text
    assert "(@\u200ball /\u200bclose.py:1)" in text
    assert text.endswith("[Open in ReviewHub](https://hub.example/acme/widgets/pull/3)")


def test_an_app_keeps_one_neutral_check_on_each_head(desk, settings):
    desk.start_upkeep(status_report="check")
    desk.finish()
    assert (desk.written, desk.pull().upkeep.problems[0][:17]) == ([], "Only a GitHub App")

    desk.github.app.configure(settings)
    desk.github.app.install(desk.hosted)
    desk.github.inject(LOST_REPLY, on="create_check", times=2)
    desk.start_upkeep()
    desk.finish()
    hand_off(desk)
    heads = [desk.remote.head, desk.others[0].head, desk.remote.push({"more.txt": "More.\n"})]
    desk.read()
    desk.finish()

    checks = automation_of(desk.hosted).checks
    assert sorted(check["head_sha"] for check in checks) == sorted(heads)
    assert {(check["name"], check["conclusion"]) for check in checks} == {("ReviewHub", "neutral")}
    assert [each["output"]["title"] for each in checks if each["head_sha"] == heads[0]] == [
        "Ready for a committer"
    ]
