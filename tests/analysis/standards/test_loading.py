import subprocess
import sys

import pytest

from reviewhub.analysis.rules import RULES
from reviewhub.analysis.standards import (
    PACKS,
    BadStandards,
    load_pack,
    parse_standards,
    read_from_tree,
    standards_from,
)
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits

OWN = "[rules.mine]\ntitle = 'Café'\nwhy = 'W'\nhow = 'H'\ntext = 'x'\n"


def by_id(standards):
    return {rule.id: rule for rule in standards.rules}


def test_a_file_builds_on_the_default_pack():
    assert by_id(parse_standards(OWN)).keys() == {*by_id(load_pack("default")), "mine"}


@pytest.mark.parametrize("pack", PACKS)
def test_extending_a_pack_and_saying_nothing_is_that_pack(pack):
    ours, theirs = parse_standards(f"extends = '{pack}'"), load_pack(pack)

    assert (ours.fingerprint, ours.areas, ours.workflow) == (
        theirs.fingerprint,
        theirs.areas,
        theirs.workflow,
    )


def test_a_key_replaces_the_packs_and_leaves_the_others():
    standards = parse_standards("""
        extends = "vllm"
        rules."pr/sign-off" = "P0"
        rules."perf/hot-path-sync".paths = "ours/"
        checklists.ci.enabled = false
        areas.Docs.labels = "docs"
        areas.TPU.enabled = false
        workflow.patience_days = 2
    """)

    rules = by_id(standards)
    assert (rules["pr/sign-off"].severity, rules["pr/sign-off"].summary) == (
        "P0",
        "A commit is not signed off.",
    )
    assert rules["perf/hot-path-sync"].paths.include == ("ours/",)
    assert "ci" not in [checklist.name for checklist in standards.checklists]
    assert (standards.areas["Docs"].labels, standards.areas["Docs"].title_tags) == (
        ("docs",),
        ("Doc", "Docs"),
    )
    assert "TPU" not in standards.areas
    assert (standards.workflow.patience_days, standards.workflow.rfc_label) == (2, "rfc-required")


@pytest.mark.parametrize("value", ['"off"', "false", '"OFF"', "{ enabled = false }"])
def test_a_rule_is_switched_off(value):
    standards = parse_standards(f'[rules]\n"tests/missing" = {value}')

    assert by_id(load_pack("default")).keys() - by_id(standards).keys() == {"tests/missing"}
    assert "tests/missing" in [rule.id for rule in standards.unused_rules]


def test_severity_and_paths_change_what_a_built_in_rule_reports(review):
    standards = parse_standards("""
        [rules."code/syntax-error"]
        severity = "p2"
        paths = ["./src/"]
        exclude = "*_draft.json"
    """)
    broken = dict.fromkeys(["src/a.json", "src/a_draft.json", "b.json", "lib/src/c.json"], "{\n")

    findings = review({"a.txt": "A\n"}, broken, standards=standards).findings

    assert [(each.severity, each.places[0].path) for each in findings] == [("P2", "src/a.json")]
    assert RULES["code/syntax-error"].severity == "P0"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# A comment\nextends = 'default'",
        "[rules]\n'code/syntax-error' = 'critical'",
        f"{OWN}enabled = false",
        "[checklists.a]\nenabled = false",
        "[workflow]\npatience_days = 3\n[areas.Docs]\npaths = 'docs/'",
    ],
)
def test_standards_that_review_alike_share_a_fingerprint(text):
    assert parse_standards(text).fingerprint == load_pack("default").fingerprint


def test_whatever_can_change_a_report_changes_the_fingerprint_and_order_does_not():
    other = OWN.replace("mine", "other")
    texts = [
        *("", OWN, OWN + other, OWN.replace("'x'", "'y'"), OWN.replace("'H'", "'How'")),
        *(f"{OWN}severity = 'P0'", f"{OWN}paths = 'a'", f"{OWN}[checklists.a]\nquestions = 'Q?'"),
    ]

    assert len({parse_standards(text).fingerprint for text in texts}) == len(texts)
    assert parse_standards(OWN + other).fingerprint == parse_standards(other + OWN).fingerprint


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_an_editor_saved_it(tmp_path, encoding):
    (path := tmp_path / "standards.toml").write_text(OWN, encoding=encoding, newline="\r\n")

    assert standards_from(str(path), Limits()).fingerprint == parse_standards(OWN).fingerprint


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (OWN.encode("cp1252"), "Save it as UTF-8"),
        (b"#" * 101, "more than 100 bytes"),
        (b"\r\n", "is empty"),
        (None, "neither a pack"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused(tmp_path, content, message):
    if content:
        (tmp_path / "a.toml").write_bytes(content)

    with pytest.raises(BadStandards, match=message):
        standards_from(str(tmp_path / "a.toml"), Limits(standards_bytes=100))


def test_a_committed_link_is_not_followed(git_repo):
    without = git_repo.commit({"real.toml": OWN})
    (git_repo.path / ".reviewhub.toml").symlink_to("real.toml")

    assert read_from_tree(Repo(git_repo.path), without, Limits()) is None
    with pytest.raises(BadStandards, match="is a link"):
        read_from_tree(Repo(git_repo.path), git_repo.commit({}), Limits())


def test_the_help_of_a_projects_rule_says_what_it_looks_for():
    rule = by_id(parse_standards(OWN.replace("'x'", "'a`b'") + "calls = 'os.*'"))["mine"]

    assert rule.summary == "Café."
    assert "- a line that matches `` a`b ``\n- a call of `os.*`" in rule.help


def test_ast_grep_is_loaded_only_for_a_code_pattern():
    script = f"""if True:
        import sys
        from reviewhub.analysis.standards import parse_standards
        for text in ({OWN!r}, {OWN + "code = 'f($X)'"!r}):
            parse_standards(text)
            print("ast_grep_py" in sys.modules)
    """

    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False", "True"]
