import pytest

from reviewhub.analysis.report import Severity
from reviewhub.demo.cast import Part
from reviewhub.demo.story import Story
from reviewhub.pulls.models import Analysis, Finding, PullRequest, Stage, Turn
from tests.support.jobs import run_jobs

SHOWN_OFF = {"code/broken-import", "code/call-mismatch", "docs/broken-link", "security/unsafe-call"}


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
    assert set(Turn.objects.values_list("person__handle", flat=True)) >= set(Part.values)
