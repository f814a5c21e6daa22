import pytest

from reviewhub.analysis.report import Severity
from reviewhub.analysis.roadmap.values import Progress
from reviewhub.demo.cast import Part, person_playing
from reviewhub.demo.story import Story
from reviewhub.insights.rule_health import health_of
from reviewhub.pulls.models import (
    Analysis,
    Finding,
    FindingOutcome,
    LikelyOriginal,
    PullRequest,
    Relation,
    Stage,
    TrackRecord,
)
from reviewhub.pulls.outlines import load_outline
from reviewhub.pulls.roadmaps import alignment_of
from reviewhub.workflow.candidates import nominations_awaiting
from reviewhub.workflow.inbox import sections_for
from tests.support.jobs import run_jobs

SHOWN_OFF = {"code/broken-import", "code/call-mismatch", "docs/broken-link", "security/unsafe-call"}
NOISY = "code/debug-leftover"


@pytest.mark.django_db
def test_the_sample_shows_every_stage_and_severity_even_after_an_interrupted_start():
    next(Story().unfold())
    run_jobs()
    assert not Story().is_told

    for _ in Story().unfold():
        run_jobs()

    assert Story().is_told
    assert PullRequest.objects.count() >= 30
    # A git source has no reviews to fail to fetch, so nothing there is ever unknown.
    assert set(PullRequest.objects.values_list("stage", flat=True)) == set(Stage) - {Stage.UNKNOWN}
    assert set(PullRequest.objects.open().values_list("analysis", flat=True)) == {Analysis.DONE}
    assert set(Finding.objects.values_list("rule", flat=True)) >= SHOWN_OFF
    assert set(Finding.objects.values_list("severity", flat=True)) == set(Severity)
    people = {part: person_playing(part) for part in Part}
    shown = {part: {s.key for s in sections_for(who, who) if s.count} for part, who in people.items()}
    assert shown[Part.AUTHOR] == {"to_do", "waiting"}
    assert shown[Part.REVIEWER] >= {"questions", "review", "answers", "suggested"}
    assert shown[Part.COMMITTER] >= {"merge", "final_look", "questions", "review", "held_up"}
    assert list(nominations_awaiting(people[Part.COMMITTER]).values()) == [1]
    assert TrackRecord.objects.get().figures.keys() == set(TrackRecord.Method)
    rebased = PullRequest.objects.get(number=215)
    assert (rebased.stage, rebased.revisions.count()) == (Stage.APPROVED, 2)
    assert PullRequest.objects.get(number=217).inline_comments.get().is_inline
    assert PullRequest.objects.get(number=216).revision.former_findings.get().is_resolved
    for number, progress in {214: Progress.PARTLY, 225: Progress.ADDRESSED}.items():
        pull = PullRequest.objects.get(number=number)
        (roadmap,) = alignment_of(pull, load_outline(pull)).roadmaps
        assert {item.progress for item in roadmap.items} == {Progress.DONE, progress, Progress.OPEN}
    assert set(Relation.objects.standing().values_list("kind", flat=True)) == set(Relation.Kind)
    assert list(LikelyOriginal.objects.values_list("issue__number", "original__number")) == [(244, 240)]
    assert [each.rule for each in health_of(FindingOutcome.objects.all()) if each.is_noisy] == [NOISY]
