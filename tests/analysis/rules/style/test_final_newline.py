RULE = "style/final-newline"


def test_one_finding_covers_new_files_and_files_that_lost_theirs(check):
    (finding,) = check({"a.py": "a = 1\n"}, {"a.py": "a = 1\nb = 2", "b.yaml": "b: 1"})

    assert [(place.path, place.line) for place in finding.places] == [("a.py", 2), ("b.yaml", 1)]


def test_stays_quiet_on_old_gaps_and_files_that_tools_write(places):
    after = {"old.py": "a = 1\nb = 2", "empty.py": "", "a.json": "{}", "a.svg": "<svg/>", "vendor/a.py": "a"}

    assert places({"old.py": "a = 1"}, after) == []


def test_docs_count_only_where_the_project_asks_for_it(places):
    assert places({}, {"a.md": "A", "tests/a.yaml": "a: 1", "examples/a.yaml": "a: 1"}) == []
    assert places({".editorconfig": "[*]\ninsert_final_newline = true\n"}, {"b.md": "B"}) == ["b.md:1"]


def test_the_settings_of_docs_count_as_docs(places):
    assert places({}, {"docs/toc.yml": "a: 1", "docs/conf.py": "a = 1"}) == ["docs/conf.py:1"]


def test_a_compiled_translation_catalogue_is_generated(places):
    after = dict.fromkeys(["locale/nb/LC_MESSAGES/app.js", "locale/plural.js"], "add({});")

    assert places({}, after) == ["locale/plural.js:1"]
