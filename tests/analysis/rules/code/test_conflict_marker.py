RULE = "code/conflict-marker"

CONFLICT = f"{'<' * 7} HEAD\na = 1\n{'=' * 7}\na = 2\n{'>' * 7} feature\n"


def test_each_conflict_is_a_place_of_one_finding(check):
    (finding,) = check({}, {"a.py": f"{CONFLICT}merge = 1\n{CONFLICT}"})

    assert [(place.line, place.end_line) for place in finding.places] == [(1, 5), (7, 11)]


def test_fires_on_a_lone_marker_and_with_windows_line_endings(places):
    after = {"README.md": f"Text\n\n{'>' * 7} main\n", "notes.txt": CONFLICT.replace("\n", "\r\n")}

    assert places({}, after) == ["README.md:3", "notes.txt:1"]


def test_stays_quiet_on_lookalikes_and_quotations(places):
    after = {
        "index.rst": f"Install\n{'=' * 7}\n\nUpgrade\n{'>' * 7}\n",
        "docs/git.md": f"A conflict looks like this:\n```\n{CONFLICT}```\n",
        "tests/test_merge.py": f'TEXT = """\n{CONFLICT}"""\n',
        "tests/fixtures/both.txt": CONFLICT,
        "prompt.txt": f"{'<' * 7} SEARCH\n{'=' * 7}\n{'>' * 7} REPLACE\n",
    }

    assert places({}, after) == []


def test_stays_quiet_on_markers_that_were_there_or_moved(places):
    before = {"a.txt": CONFLICT, "b.txt": "b\n" * 50 + CONFLICT}
    after = {"a.txt": CONFLICT + "more\n", "b.txt": "b\n" * 50, "c.txt": CONFLICT}

    assert places(before, after) == []
