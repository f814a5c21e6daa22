RULE = "tests/disabled"

TEST = "def test_it():\n    assert f()\n"


def test_fires_on_each_unconditional_skip(places):
    after = {
        "test_call.py": "def test_it():\n    pytest.skip('flaky')\n    assert f()\n",
        "test_mark.py": f"@pytest.mark.skip(reason='flaky')\n{TEST}",
        "test_module.py": f"pytestmark = [pytest.mark.slow, pytest.mark.skip]\n{TEST}",
        "test_true.py": f"from unittest import skipIf\n@skipIf(True, 'flaky')\n{TEST}",
    }

    assert places({}, after) == ["test_call.py:2", "test_mark.py:1", "test_module.py:1", "test_true.py:2"]


def test_names_the_test(check):
    (finding,) = check({"test_a.py": TEST}, {"test_a.py": f"@pytest.mark.skip\n{TEST}"})

    assert finding.what.startswith("`test_it` is skipped")


def test_stays_quiet_on_conditional_and_old_skips(places):
    before = {"test_old.py": f"@pytest.mark.skip(reason='a')\n{TEST}"}
    after = {
        "test_old.py": f"@pytest.mark.skip(reason='a better reason')\n{TEST}",
        "test_mark.py": f"@pytest.mark.skipif(not GPU, reason='')\n{TEST}",
        "test_if.py": "def test_it():\n    if not GPU:\n        pytest.skip()\n",
        "test_inherits.py": "class TestFast(SharedSuite):\n    def test_slow(self):\n        pytest.skip()\n",
    }

    assert places(before, after) == []


def test_one_finding_holds_every_skip_that_nothing_tracks(check):
    after = {
        "test_issue.py": f"# See #123.\nWHY = 'flaky'\n\n@pytest.mark.skip(WHY)\n{TEST}",
        "test_plan.py": f"# TODO: re-enable after the port.\n@pytest.mark.skip\n{TEST}",
        "test_reason.py": f"OTHER = 'see #123'\n@pytest.mark.skip(reason='fails on 2.8')\n{TEST}",
        "test_vague.py": f"# TODO\n@pytest.mark.skip\n{TEST}",
    }

    (finding,) = check({}, after)

    assert [place.path for place in finding.places] == ["test_reason.py", "test_vague.py"]


def test_a_test_that_was_kept_out_of_ci_loses_nothing(places):
    before = {"test_out.py": f"@pytest.mark.no_ci\n{TEST}", "test_slow.py": f"@pytest.mark.slow\n{TEST}"}

    assert places(before, dict.fromkeys(before, f"@pytest.mark.skip\n{TEST}")) == ["test_slow.py:1"]


def test_a_copied_test_brings_its_explained_skip_along(places):
    skip = f"# {'The model is gated. ' * 5}\n@pytest.mark.skip\n"
    after = {"test_copy.py": skip + TEST, "test_other.py": skip + TEST.replace("_it", "_more")}

    assert places({"test_model.py": skip + TEST}, after) == ["test_other.py:2"]
