import pytest

from reviewhub.analysis.change import Description
from reviewhub.analysis.standards import parse_standards

START = {"README.md": "Hello.\n"}


def test_a_finding_has_the_projects_own_words(own):
    (finding,) = own("text = 'FIXME'\nseverity = 'high'", START, {"a.c": "int a;\n// FIXME soon\n"})

    assert (finding.severity, finding.title) == ("P1", "Not here")
    assert (finding.why, finding.how) == ("It hurts.", "Do it elsewhere.")
    assert finding.what.startswith("`a.c` has `FIXME`")


def test_text_is_found_in_any_language_but_only_where_it_is_new_and_wanted(own_places):
    keys = "text = ['FIXME', 'XXX']\nunless = 'ticket \\d+'\npaths = 'src/'\nexclude = '*.md'"
    before = {"src/old.rs": "// FIXME old\nfn a() {}\n", "src/from.go": "// XXX moved\npackage a\n"}
    after = {
        "src/old.rs": "// FIXME old\nfn b() {}\n",
        "src/from.go": "package a\n",
        "src/to.go": "// XXX moved\npackage b\nvar c int\n",
        "src/new.rs": "// FIXME, ticket 12\n// XXX\n",
        "src/notes.md": "FIXME\n",
        "other.rs": "// FIXME\n",
    }

    assert own_places(keys, before, after) == ["src/new.rs:2"]


def test_strings_are_not_comments_names_or_docstrings(own_places):
    code = '"""cuda"""\n# cuda\ncuda = 1\na = "cuda:0"\nb = "barracuda"\nc = f"cuda:{cuda}"\n'

    found = own_places("strings = '^cuda(:.*)?$'", START, {"a.py": code, "a.txt": '"cuda"\n'})

    assert found == ["a.py:4", "a.py:6"]


def test_code_matches_by_shape_and_by_what_its_variables_hold(own_places):
    keys = """code = ['sleep($X)', { pattern = '$A == $B', where = { A = 'method$' } }]"""
    code = 'sleep(\n    1\n)\nsleep(1, 2)\n"sleep(1)"\nx.method == 1\nx.other == 1\n'

    assert own_places(keys, START, {"a.py": code}) == ["a.py:1", "a.py:6"]


def test_calls_are_known_through_aliases_and_allowed_in_their_own_place(own_places):
    code = (
        "import torch as t\nfrom torch.cuda import synchronize as wait\n"
        "t.cuda.empty_cache()\nwait()\nt.zeros(1)\nprint(t.cuda)\n"
    )

    found = own_places("calls = 'torch.cuda.*'\nexclude = 'cuda/'", START, {"a.py": code, "cuda/a.py": code})

    assert found == ["a.py:3", "a.py:4"]


def test_an_import_covers_what_is_inside_the_module(own_places):
    code = (
        "import requests\nimport requests_mock\nfrom requests.auth import Basic\n"
        "from os import path, system\nfrom os import sep\nfrom . import requests as mine\n"
    )

    found = own_places("imports = ['requests', 'os.system']", START, {"a.py": code})

    assert found == ["a.py:1", "a.py:3", "a.py:4"]


def test_a_pattern_that_would_backtrack_for_ever_is_harmless(own_places):
    lines = f"{'a' * 5_000}!\naaa\n"

    assert own_places("text = '^(a+)+$'", START, {"a.txt": lines}) == ["a.txt:2"]


REGISTRY = "import os\n\nPOLICY = 1\nOTHER = 1\n\n\nclass Plan:\n    def pick(self):\n        return 1\n"
COMPANION = "companions = {{ paths = 'registry.py', needs = 'tests/test_*.py', symbols = {} }}"


@pytest.mark.parametrize(
    ("symbols", "edit", "expected"),
    [
        ([], ("OTHER = 1", "OTHER = 2"), ["registry.py:4"]),
        ([], ("import os", "import sys  # Why not"), []),
        (["POL*"], ("POLICY = 1", "POLICY = 2"), ["registry.py:3"]),
        (["POL*"], ("POLICY = 1\n", ""), ["registry.py:1"]),
        (["POL*"], ("OTHER = 1", "OTHER = 2"), []),
        (["pick"], ("return 1", "return 2"), ["registry.py:9"]),
        (["Plan"], ("return 1", "return 1  # Always"), []),
    ],
)
def test_a_companion_is_due_when_the_named_code_changes(own_places, symbols, edit, expected):
    before, after = {"registry.py": REGISTRY}, {"registry.py": REGISTRY.replace(*edit)}

    assert own_places(COMPANION.format(symbols), before, after) == expected


@pytest.mark.parametrize(("test", "is_missed"), [("# More\n", False), (None, True)])
def test_a_companion_must_be_edited_and_not_deleted(own, test, is_missed):
    before = {"registry.py": REGISTRY, "tests/test_a.py": "pass\n"}
    after = {"registry.py": f"{REGISTRY}NEW = 1\n", "tests/test_a.py": test}

    assert bool(own(COMPANION.format([]), before, after)) == is_missed


def test_a_companion_can_be_for_new_files_alone(own_places):
    keys = "companions = { paths = 'methods/', needs = 'registry.py', only_new_files = true }"
    after = {"methods/old.py": "a = 2\n", "methods/new.py": "b = 1\n"}

    assert own_places(keys, {"methods/old.py": "a = 1\n"}, after) == ["methods/new.py:1"]


@pytest.mark.parametrize(
    ("description", "subject"),
    [
        (Description("[Core] Fix", "Intro\r\nTested: yes\r\n"), None),
        (Description("Fix", "Tested: yes"), "The title, `Fix`,"),
        (Description("[Core] Fix", ""), "The description"),
        (None, None),
    ],
)
def test_a_title_and_a_description_must_hold_what_is_asked(own, description, subject):
    keys = "title_needs = '^\\[\\w+\\] '\ndescription_needs = '(?m)^Tested: yes$'"

    found = own(keys, START, {"a.txt": "A\n"}, description=description)

    assert [each.what.partition(" does not")[0] for each in found] == [subject] * bool(subject)


def test_a_title_and_a_description_that_both_fall_short_are_both_named(own):
    keys = "title_needs = 'Core'\ndescription_needs = 'Tested'"

    [found] = own(keys, START, {"a.txt": "A\n"}, description=Description("Fix", ""))

    assert "The title" in found.what
    assert "The description" in found.what


@pytest.mark.parametrize(("wanted", "is_missed"), [("^Change some", False), ("Signed-off-by", True)])
def test_commit_messages_must_hold_what_is_asked(own, git_repo, wanted, is_missed):
    found = own(f"commits_need = '{wanted}'", START, {"a.txt": "A\n"})

    assert [git_repo.git("rev-parse", "HEAD")[:8] in each.what for each in found] == [True] * is_missed


def test_checklists_follow_their_paths_and_quote_file_names(review):
    standards = parse_standards("""
        [checklists.sql]
        paths = "*.sql"
        exclude = "old/"
        questions = "Can it be undone?"
        commands = ["lint {files}", "migrate"]
        [checklists.elsewhere]
        paths = "web/"
        questions = "On a phone?"
        [checklists.off]
        enabled = false
        questions = "Never?"
    """)
    after = {"a b;.sql": "1\n", "-x.sql": "2\n", "old/c.sql": "3\n"}

    report = review(START, after, standards=standards)

    assert report.open_questions == ("Can it be undone?",)
    assert report.validation.commands == ("lint ./-x.sql 'a b;.sql'", "migrate")


def test_a_changed_test_is_still_to_run_unless_a_checklist_runs_it(review):
    standards = parse_standards("checklists.all.commands = ['lint {files}', 'pytest test_a.py']")

    report = review(START, {"test_a.py": "", "test_b.py": ""}, standards=standards)

    assert report.validation.commands[2:] == ("python -m pytest test_b.py",)
