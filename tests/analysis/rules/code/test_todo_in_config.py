RULE = "code/todo-in-config"


def test_fires_with_or_without_a_keyword(places):
    text = "a: 1  # TODO tune\nb: 2  # still need to decide\nc: 3\n# remove this later\nd: 4 # not sure\n"
    text += "e: 5  # not implemented yet\nf: 6  # temporary until the fix lands\n"

    assert places({}, {"conf/a.yaml": text}) == [f"conf/a.yaml:{line}" for line in (1, 2, 4, 5, 6, 7)]


def test_stays_quiet_on_explanations_and_unshipped_files(places):
    after = {
        "a.yaml": "a: 1  # Seconds to wait\nb: 'x # TODO'\nc: 2  # TODO: put your key here\nd: a#TODO\n",
        "b.toml": "# Temporary files go here\ndir = 1\n",
        ".github/workflows/ci.yml": "# TODO cache\n",
        "tests/c.yaml": "# TODO\n",
        "d.py": "# TODO\n",
    }

    assert places({}, after) == []


def test_what_only_developers_use_is_not_shipped(places):
    files = ["pixi.toml", "mypy.ini", "configs/dev/a.yaml", "configs/devices/a.yaml"]

    assert places({}, dict.fromkeys(files, "# FIXME\n")) == ["configs/devices/a.yaml:1"]
