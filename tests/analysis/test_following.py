from dataclasses import replace

import pytest

from reviewhub.analysis.change import Change
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.following.identities import recall
from reviewhub.analysis.following.moves import Moves
from reviewhub.analysis.following.pushes import follow, keep_unverified
from reviewhub.analysis.standards import load_pack
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits
from tests.support.pushing import ASSERT, EVAL, checked, constants, module, unsafe

IMPORT, SYNTAX, NEWLINE = "code/broken-import", "code/syntax-error", "style/final-newline"
A, B = "app/a.py", "app/b.py"
LIMITS = Limits(file_bytes=2_000)
HUGE = constants(300, "HUGE")


def only(*ids):
    pack = load_pack("default")
    return replace(pack, rules=tuple(rule for rule in pack.rules if rule.id in ids))


FEW = only(ASSERT, EVAL, SYNTAX)


class Pushes:
    def __init__(self, git):
        self.git, self.repo = git, Repo(git.path)
        self.base = git.commit({"app/__init__.py": "", "app/core.py": "one = 1\n"})
        self.last, self.known = None, []

    def __call__(self, files, standards=FEW, *, is_old_head_lost=False):
        change = Change.between(self.repo, self.base, self.git.commit(files), LIMITS)
        report = analyze(change, LIMITS, standards)
        report = replace(report, findings=tuple(recall(report.findings, self.known)))
        if self.last:
            earlier = [*self.last.findings, *self.last.unverified]
            if is_old_head_lost:
                moves = Moves.by_excerpts(self.repo, change, earlier, LIMITS)
            else:
                moves = Moves.between(self.repo, self.last.head, change, earlier, LIMITS)
            report = follow(report, standards, self.last.head, earlier, moves)
        listed = [each.fingerprint for each in (*report.findings, *report.resolved, *report.unverified)]
        assert len(set(listed)) == len(listed)
        self.last, self.known = report, [*report.findings, *self.known]
        return report


@pytest.fixture
def push(git_repo):
    return Pushes(git_repo)


def held_by_a_dismissal(finding):
    return finding.fingerprint, [place.key for place in finding.places]


def fates(report):
    """The rules of the open, new, resolved and unverified findings, where there are any."""
    groups = {status: [f for f in report.findings if f.status == status] for status in ("open", "new")}
    groups |= {"resolved": report.resolved, "unverified": report.unverified}
    return {name: [finding.rule for finding in group] for name, group in groups.items() if group}


def test_one_finding_is_followed_through_a_chain_of_moves_and_renames(push):
    (first,) = push({A: module(constants(3), checked())}).findings
    steps = [
        ({A: module(constants(13), checked())}, (A, 17), ()),
        ({A: None, B: module(constants(13), checked())}, (B, 17), ((A, B),)),
        ({B: module(constants(13), checked("scale"))}, (B, 17), (("resize", "scale"),)),
        ({B: constants(13), "app/core.py": module("one = 1\n", checked("scale"))}, ("app/core.py", 5), ()),
        ({"notes.txt": "Nothing.\n"}, ("app/core.py", 5), ()),
    ]

    for files, spot, renamed in steps:
        report = push(files)

        (finding,) = report.findings
        assert held_by_a_dismissal(finding) == held_by_a_dismissal(first)
        assert (fates(report), report.renamed) == ({"open": [ASSERT]}, renamed)
        assert (finding.places[0].path, finding.places[0].line) == spot


def test_a_new_function_that_takes_over_a_name_inherits_nothing(push):
    (first,) = push({A: checked()}).findings
    usurper = 'def resize(depth):\n    assert depth < 9, "too deep"\n    return [0] * depth\n'

    for files in ({A: module(checked("scale"), usurper)}, {"notes.txt": "Nothing.\n"}):
        scale, resize = push(files).findings

        assert held_by_a_dismissal(scale) == held_by_a_dismissal(first)
        assert resize.fingerprint != first.fingerprint
    assert (resize.status, resize.fingerprint) == ("open", push.known[-2].fingerprint)


def test_the_same_line_in_other_code_is_another_problem(push):
    push({A: module(constants(9), checked())})
    other = (
        'def pad(width, text):\n    assert width > 0, "width must be positive"\n    return text.ljust(9)\n'
    )

    report = push({A: constants(9), B: other})

    assert fates(report) == {"new": [ASSERT], "resolved": [ASSERT]}


def test_the_last_line_of_a_passage_moves_with_it(push):
    passage = "    width, height = canvas.measure(text, font)\n    eval(formula)\n"
    rest = "    one, two, three = first(), second(), third()\n    four, five = fourth(), fifth()\n"
    push({A: module(constants(9), f"def draw():\n{passage}{rest}")})

    report = push({A: module(constants(9), f"def draw():\n{rest}"), B: f"def helper():\n{passage}"})

    assert fates(report) == {"open": [EVAL]}


def test_code_that_turns_up_in_two_files_takes_its_dismissal_to_neither(push):
    (first,) = push({A: module(constants(9), checked())}).findings

    report = push({A: constants(9), B: checked("widen"), "app/c.py": checked("narrow")})

    assert fates(report) == {"open": [ASSERT], "new": [ASSERT]}
    assert first.places[0].key not in [place.key for each in report.findings for place in each.places]


def test_another_problem_on_the_same_line_inherits_nothing(push):
    imports = only(IMPORT)
    push({A: "from app.core import one, two\n"}, imports)

    report = push({"app/core.py": "two = 2\n"}, imports)

    assert fates(report) == {"new": [IMPORT], "resolved": [IMPORT]}


def test_an_edited_line_keeps_its_finding_but_is_a_new_place(push):
    (first,) = push({A: checked()}).findings

    (later,) = push({A: checked("scale", "width > canvas")}).findings

    assert (later.fingerprint, later.status, later.places_fixed) == (first.fingerprint, "open", 0)
    assert later.places[0].key != first.places[0].key


def test_a_copy_of_a_line_is_a_new_place_and_the_original_keeps_its_key(push):
    (first,) = push({A: unsafe().replace("    value", "    log(formula)\n    value")}).findings

    copied = "    value = eval(formula)\n    log(formula)\n    value"
    (later,) = push({A: unsafe().replace("    value", copied)}).findings

    keys = {place.line: place.key for place in later.places}
    assert keys[4] == first.places[0].key != keys[2]


def test_losing_some_places_is_an_improvement_unless_they_were_not_checked(push):
    newlines = only(NEWLINE)
    push({A: "a = 1", B: "b = 1", "app/c.py": "c = 1", "app/d.py": "d = 1"}, newlines)

    report = push({A: "a = 1\n", B: None, "app/c.py": f"{HUGE}c = 1"}, newlines)

    assert (fates(report), report.findings[0].places_fixed) == ({"open": [NEWLINE]}, 2)


def test_findings_that_merge_or_split_are_neither_fixed_nor_new(push):
    first = "def parse(formula):\n    value = eval(formula)\n    store(value, formula)\n"
    second = "    total = eval(formula.upper())\n    store(total, formula)\n"
    apart = module(first, f"def again(formula):\n{second}")
    push({A: apart})

    assert fates(push({A: first + second})) == {"open": [EVAL]}
    assert fates(push({A: apart})) == {"open": [EVAL, EVAL]}


def test_a_gap_in_the_analysis_leaves_only_its_own_findings_unverified_and_none_is_forgotten(push):
    first = push({A: unsafe(), B: checked(), "app/c.py": checked("scale", "width < 99")}).findings

    report = push({A: unsafe("float"), B: module(HUGE, checked()), "app/c.py": None})
    assert fates(report) == {"resolved": [EVAL, ASSERT], "unverified": [ASSERT]}
    assert fates(push({B: None, "app/d.py": module(HUGE, checked())})) == {"unverified": [ASSERT]}

    (back,) = push({"app/d.py": module(constants(2), checked())}).findings
    assert (held_by_a_dismissal(back), back.status) == (held_by_a_dismissal(first[1]), "open")


def test_a_rule_that_is_off_or_changed_or_cannot_parse_the_file_fixes_nothing(push):
    push({A: unsafe()})
    changed = replace(FEW, searches={**FEW.searches, EVAL: "another"})

    assert fates(push({A: unsafe("float")}, only(ASSERT))) == {"unverified": [EVAL]}
    assert fates(push({}, changed)) == {"unverified": [EVAL]}
    assert fates(push({A: f"def (:\n{unsafe('float')}"})) == {"new": [SYNTAX], "unverified": [EVAL]}
    assert fates(push({A: unsafe("float")})) == {"resolved": [SYNTAX, EVAL]}


def test_an_import_is_not_fixed_by_making_its_module_unreadable(push):
    imports = only(IMPORT)
    push({A: "from app.core import two\n"}, imports)

    assert fates(push({"app/core.py": HUGE}, imports)) == {"unverified": [IMPORT]}
    assert fates(push({"app/core.py": "two = 2\n"}, imports)) == {"resolved": [IMPORT]}


def test_a_finding_that_returns_after_a_fix_is_known_again(push):
    (first,) = push({A: checked()}).findings
    push({A: checked("scale")})
    push({A: constants(1)})

    (back,) = push({A: checked("scale")}).findings

    assert (held_by_a_dismissal(back), back.status) == (held_by_a_dismissal(first), "new")


def test_without_the_old_head_the_excerpts_lead_the_way_and_doubt_is_said(push):
    first = push({A: module(checked(), unsafe())}).findings

    report = push({A: None, B: module(constants(5), checked(), unsafe("float"))}, is_old_head_lost=True)
    assert fates(report) == {"open": [ASSERT], "resolved": [EVAL]}
    assert held_by_a_dismissal(report.findings[0]) == held_by_a_dismissal(first[1])
    assert "can no longer be fetched" in report.validation.not_checked[-1]

    rewritten = 'def grow(depth):\n    assert depth < 9, "too deep"\n    return [0] * depth\n'
    assert fates(push({B: rewritten}, is_old_head_lost=True)) == {"new": [ASSERT], "unverified": [ASSERT]}


def test_a_second_analysis_that_reaches_less_forgets_nothing(push):
    first = push({A: unsafe()})
    failed = replace(first.validation, ran=(), failed=(EVAL,), is_partial=True)

    second = keep_unverified(replace(first, findings=(), validation=failed), FEW, first.findings)

    assert fates(second) == {"unverified": [EVAL]}
