RULE = "tests/no-assertion"


def case(*statements, name="test_it"):
    return f"def {name}(fixture):\n" + "".join(f"    {statement}\n" for statement in statements)


def test_fires_on_a_test_that_checks_nothing(places):
    after = {
        "test_caught.py": case("try:", "    assert add(1, 2) == 3", "except AssertionError:", "    pass"),
        "test_empty.py": case('"""Checks the sum."""'),
        "test_prints.py": case("total = add(1, 2)", "print(total)"),
        "test_true.py": case("assert True"),
    }

    assert places({}, after) == [f"{path}:1" for path in after]


def test_fires_on_a_comparison_that_is_thrown_away(check):
    text = case(
        "assert a", "add(1, 2) == 3", "torch.allclose(a, b)", "assert (a == b, 'differs')", "m.assert_called"
    )

    (finding,) = check({}, {"test_a.py": text})

    assert "`add(1, 2) == 3`" in finding.what
    assert [place.line for place in finding.places] == [3, 4, 5, 6]


def test_fires_when_the_only_assertion_is_deleted(places):
    before, after = case("total = add(1, 2)", "assert total == 3"), case("total = add(1, 2)")

    assert places({"test_a.py": before}, {"test_a.py": after}) == ["test_a.py:1"]


def test_stays_quiet_on_other_ways_to_fail(places):
    after = {
        "test_raises.py": case("with pytest.raises(TypeError):", "    a < b"),
        "test_helper.py": case("assert fixture", name="same") + case("result = same(1)"),
        "test_imported.py": "from tests.tools import roundtrip\n" + case("result = roundtrip(1)"),
        "test_given.py": case("result = fixture(1)"),
        "test_smoke.py": case("server = start()", "server.stop()"),
        "test_fixture.py": "@pytest.fixture\n" + case("return 1", name="test_client"),
        "test_inherits.py": "class TestFast(SharedSuite):\n    def test_slow(self):\n        pass\n",
        "library.py": case("pass"),
    }

    assert places({}, after) == []


def test_an_empty_test_is_not_new_for_being_renamed(places):
    old = "def test_old(tmp_path):\n    pass\n"
    new = old.replace("old", "new")
    before = {"test_renamed.py": old, "test_added.py": old}

    assert places(before, {"test_renamed.py": new, "test_added.py": old + new}) == ["test_added.py:3"]
