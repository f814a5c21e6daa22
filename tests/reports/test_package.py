import re
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reviewhub.analysis.outline.values import Edit, Module, Outline, Symbol, SymbolKind
from reviewhub.analysis.report import (
    FileStat,
    Finding,
    FindingSource,
    FindingStatus,
    Place,
    Readiness,
    Report,
    Severity,
    Validation,
)
from reviewhub.analysis.roadmap.values import Alignment, Item, Phase, Progress, Roadmap
from reviewhub.analysis.rules import RULES
from reviewhub.reports.package.aspects import Aspect, aspect_of, aspect_of_rule
from reviewhub.reports.package.estimates import duration, minutes_to_fix, reading_time
from reviewhub.reports.package.files import as_views
from reviewhub.reports.package.markup import slug
from reviewhub.reports.package.materials import Materials, Pull
from reviewhub.reports.package.score import score_of
from reviewhub.reports.threads import Thread, ThreadState

P0, P1, P2, P3 = Severity
PARSER = MarkdownIt().enable(["table", "strikethrough"])
PULL = Pull(
    repository="acme/widgets",
    number=7,
    title="Spin",
    author="ann",
    url="https://git.test/acme/widgets/pull/7",
)
RAN = Validation(("code/broken-import", "security/secret"), (), is_partial=False)
PARTIAL = replace(RAN, not_checked=("Too large: `big.py`.",), is_partial=True)


def finding(severity, title="A fault", rule="code/x", path="a.py", **more):
    place = Place(path, 3, 4, "key", ((3, "x = 1"),))
    return Finding(f"{severity}{title}", rule, severity, title, (place,), "What.", "Why.", "How.", **more)


def report(*findings, files=("a.py",), validation=RAN, **more):
    return Report(
        "b" * 40, "c" * 40, tuple(FileStat(path, 30, 1) for path in files), findings, validation, **more
    )


def symbol(name, edit=Edit.ADDED, path="a.py", **more):
    return Symbol(module="a", path=path, line=1, name=name, kind=SymbolKind.FUNCTION, edit=edit, **more)


def thread(state, by="bob", text="Why?", path="a.py", **more):
    return Thread(
        path=path, line=2, opened_by=by, text=text, comments=2, people=(by, "ann"), state=state, **more
    )


def views(report, **more):
    written = as_views(Materials(report=report, **{"outline": Outline(), "pull": PULL} | more))
    return {name.removesuffix(".md"): text for name, text in written.items() if name.endswith(".md")}


def section(text, heading):
    return text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0].strip()


def test_the_score_shows_its_arithmetic():
    score = score_of(report(finding(P1), finding(P2), finding(P2), finding(P3)))

    assert str(score) == "6.5 out of 10"
    assert "7 − 1 × 0.2 (P1) − 2 × 0.1 (P2) − 1 × 0.05 (P3) = 6.55, rounded down to 6.5." in score.working
    assert score_of(report(*[finding(P0)] * 9)).working.endswith("= −0.5, held at 0.")


@given(st.dictionaries(st.sampled_from(Severity), st.integers(0, 25)), st.sampled_from(Severity))
def test_the_score_agrees_with_the_decision_and_never_rises_with_a_finding(tally, another):
    findings = [finding(severity) for severity, number in tally.items() for _ in range(number)]
    before = report(*findings)
    low, high = {Readiness.NO: (0, 4), Readiness.WITH_FIXES: (5, 8), Readiness.YES: (9, 10)}[
        before.assessment.ready
    ]

    assert low <= score_of(before).value <= high
    assert score_of(report(*findings, finding(another))).value <= score_of(before).value


@pytest.mark.parametrize(
    "unchecked",
    [report(finding(P3), validation=PARTIAL), report(files=()), report(validation=replace(RAN, ran=()))],
)
def test_what_was_not_checked_gets_no_score(unchecked):
    written = views(unchecked)

    assert "Not scored" in written["README"]
    assert not any("out of 10" in text for text in written.values())


def test_a_partial_analysis_says_so_wherever_it_could_pass_for_a_whole_one():
    written = views(report(finding(P2), validation=PARTIAL))

    assert "At most 7.9 out of 10" in written["SUMMARY"]
    assert "Review by hand" in section(written["ACTION_ITEMS"], "Before merge")
    assert section(written["REVIEW"], "Security").startswith("No open finding in the part that was checked")
    assert "Too large: `big.py`." in section(written["REVIEW"], "Verdict")


def test_an_empty_section_takes_one_line_and_says_whether_it_was_checked():
    written = views(report(files=("a.py", "kernel.cu")))

    for heading in (
        "Architecture",
        "Correctness",
        "Code quality",
        "Tests",
        "Docs",
        "Roadmap",
        "Recommendations",
        "Strengths",
    ):
        assert len(section(written["REVIEW"], heading).splitlines()) == 1
    assert section(written["REVIEW"], "Security").startswith("No open finding from `security/secret`, and no")
    assert section(written["REVIEW"], "Performance") == "Not checked: no rule on performance ran."
    assert "1 file of code other than Python as text only" in section(written["SUMMARY"], "Merge decision")
    assert "Only people approve" in section(written["SUMMARY"], "Merge decision")


def test_the_worst_leads_and_the_checklist_agrees_with_the_assessment():
    written = views(report(finding(P3, "Tidy"), finding(P2, "Check"), finding(P0, "Broken import")))
    before, after = (section(written["ACTION_ITEMS"], heading) for heading in ("Before merge", "Follow-ups"))

    assert re.search(r"Do not merge yet.*Broken import.*Where to start", written["README"], re.DOTALL)
    assert re.findall(r"- \[ \] \S+ (.+?),", before) == ["Broken import", "Check"]
    assert re.findall(r"- \[ \] \S+ (.+?),", after) == ["Tidy"]
    assert "**P2** Check, in [`a.py:3`]" in written["SUMMARY"]
    assert "45 min before the merge, 5 min of follow-ups" in written["SUMMARY"]
    assert f"(https://git.test/acme/widgets/blob/{'c' * 40}/a.py#L3-L4)" in before


def test_dismissed_and_advisory_findings_are_listed_apart_and_weigh_nothing():
    dismissed = finding(P0, "Waved through", status=FindingStatus.DISMISSED)
    advisory = finding(P0, "A hunch", source=FindingSource.MODEL, source_name="small")
    plain, written = views(report(finding(P3))), views(report(dismissed, advisory, finding(P3)))

    assert written["ACTION_ITEMS"] == plain["ACTION_ITEMS"]
    for heading in ("Merge decision", "Blocking issues", "Score"):
        assert section(written["SUMMARY"], heading) == section(plain["SUMMARY"], heading)
    apart = section(written["REVIEW"], "Findings with no weight")
    assert re.search(r"Advisory.*A hunch \(Model small, advisory\).*Dismissed.*Waved", apart, re.DOTALL)
    assert score_of(report(replace(advisory, vouched_by="bob"))).value == Decimal("3.5")


def test_threads_are_listed_by_state_and_unknown_is_not_zero():
    threads = (
        thread(ThreadState.RESOLVED),
        thread(ThreadState.ANSWERED),
        thread(ThreadState.UNANSWERED, "cy"),
    )
    written = views(report(), threads=threads)

    assert re.findall(r"- \[(.)\] \*\*(\w+)", written["ACTION_ITEMS"]) == [
        (" ", "Unanswered"),
        (" ", "Answered"),
        ("x", "Resolved"),
    ]
    assert "6 in 3 threads" in written["SUMMARY"]
    assert "| 3: bob, ann and cy |" in written["SUMMARY"]
    assert "| Review comments | Not read |" in views(report())["SUMMARY"]
    assert "| Review comments | None |" in views(report(), threads=())["SUMMARY"]
    assert "GitHub’s were not read" in views(report(), threads=(), lacks_github_threads=True)["SUMMARY"]


def test_strengths_are_facts_that_no_finding_contradicts():
    outline = Outline(symbols=(symbol("spin", is_documented=True, tests=("tests/test_a.py",)),))
    files = ("a.py", "tests/test_a.py", "docs/a.md")
    faults = (
        finding(P0),
        finding(P2, rule="tests/no-assertion", path="tests/test_a.py"),
        finding(P2, rule="docs/broken-link", path="docs/a.md"),
    )

    assert section(views(report(files=files), outline=outline)["REVIEW"], "Strengths").splitlines() == [
        "- Its tests touch 1 of 1 new or changed public name: `spin`.",
        "- The tests grow by 29 lines: `tests/test_a.py`.",
        "- It gives a docstring to 1 of 1 new public name: `spin`.",
        "- The docs grow by 29 lines: `docs/a.md`.",
    ]
    faulty = views(report(*faults, files=files), outline=outline)
    moved = views(replace(report(), files=(FileStat("docs/a.md", 0, 50), FileStat("docs/b.md", 50, 0))))
    few = replace(outline, symbols=(*outline.symbols, symbol("stop"), symbol("turn")))
    assert "Its tests touch" not in views(report(files=files), outline=few)["SUMMARY"]
    for written in (faulty, moved):
        assert section(written["SUMMARY"], "Strengths").startswith("The evidence shows none.")


def test_a_push_is_set_against_the_earlier_head():
    findings = (finding(P1, "Stays", status=FindingStatus.OPEN), finding(P2, "Comes"))
    written = views(report(*findings, since="d" * 40, resolved=(finding(P0, "Goes"),)))

    assert "Since `dddddddd`: 1 fixed, 1 still open, 1 new." in written["SUMMARY"]
    assert re.search(r"Improvements.*Goes.*remains.*Stays.*is new.*Comes", written["REVIEW"], re.DOTALL)
    assert "It resolves 1 earlier finding" in section(written["SUMMARY"], "Strengths")
    assert "earlier head" not in views(report(*findings))["REVIEW"]


def test_the_roadmap_marks_guesses_and_corrections_and_broken_code_finishes_nothing():
    items = (
        Item(key="1", text="Spin", progress=Progress.ADDRESSED, evidence=("Adds `spin`.",), is_inferred=True),
        Item(key="2", text="Stop", progress=Progress.OPEN, corrected_by="bob"),
    )
    phase = Phase(title="Phase 1", items=items)
    issue = Roadmap(reference="#10", title="Plan", url="https://git.test/i/10", phases=(phase,))
    alignment = Alignment(roadmaps=(issue, Roadmap(reference="#11", problem="It is private.")))
    written = views(report(finding(P0)), alignment=alignment)

    assert "| Spin | Addressed here (inferred) | Adds `spin`. |" in written["REVIEW"]
    assert "| Stop | Open (corrected by bob) |" in written["REVIEW"]
    assert "It is private." in written["REVIEW"]
    assert "Plan](https://git.test/i/10)" in written["README"]
    for name in ("SUMMARY", "REVIEW"):
        assert f"Phase 1: {phase.completion}" in written[name]
    assert "finishes no item or phase" in written["SUMMARY"]


@pytest.mark.parametrize(
    ("rule", "severity", "aspect"),
    [
        ("code/debug-leftover", P2, Aspect.QUALITY),
        ("policy/prefill-override", P1, Aspect.ARCHITECTURE),
        ("ruff:S602", P2, Aspect.SECURITY),
        ("ruff:F821", P2, Aspect.CORRECTNESS),
        ("ruff:E501", P3, Aspect.QUALITY),
        ("Semgrep OSS:python.lang.security.audit.eval", P1, Aspect.SECURITY),
        ("clang-tidy:performance-move-const-arg", P2, Aspect.PERFORMANCE),
        ("ours/no-globals", P1, Aspect.CORRECTNESS),
    ],
)
def test_a_rule_of_any_source_has_an_aspect(rule, severity, aspect):
    assert aspect_of(finding(severity, rule=rule)) is aspect


def test_no_built_in_rule_needs_the_fallback():
    assert [rule for rule in RULES if aspect_of_rule(rule) is None] == []


def test_estimates_follow_places_untested_code_and_length():
    once = finding(P0)

    assert [minutes_to_fix(replace(once, places=once.places * n), 0) for n in (0, 1, 2, 99)] == [
        30,
        30,
        35,
        60,
    ]
    assert [minutes_to_fix(finding(P1, rule="tests/missing"), n) for n in (0, 6, 999)] == [30, 60, 480]
    assert [duration(minutes) for minutes in (89, 90, 104, 105)] == ["89 min", "1.5 h", "1.5 h", "2 h"]
    assert [reading_time("| [word](a/b) " * n) for n in (0, 200, 201)] == ["1 min", "1 min", "2 min"]


def test_a_huge_change_stays_short_loses_no_finding_and_has_no_dead_link():
    paths = [f"folder{n}/a.py" for n in range(3_000)]
    findings = [finding(list(Severity)[n % 4], f"Fault `n_{n}`!", path=paths[n]) for n in range(500)]
    outline = Outline(symbols=tuple(symbol(f"f{n}", Edit.REMOVED, path) for n, path in enumerate(paths)))
    written = views(report(*findings, files=paths), outline=outline, pull=None)

    lengths = {name: len(text.splitlines()) for name, text in written.items()}
    assert max(lengths["README"], lengths["SUMMARY"]) < 80
    assert lengths["ACTION_ITEMS"] < 250
    assert lengths["REVIEW"] < 900
    assert len(set(re.findall(r"Fault `n_\d+`", written["REVIEW"]))) == 500
    assert written["ACTION_ITEMS"].count("Fix 100 more") == 4
    for name, anchor in set(re.findall(r"\]\((\w+)\.md#(.*?)\)", "".join(written.values()))):
        assert anchor in map(slug, re.findall(r"^#+ (.*)", written[name], re.MULTILINE))


def with_everywhere(text):
    place = Place(text, 1, 1, "key", ((1, text),))
    found = Finding(
        "f", text, P0, text, (place,), text, text, text, source=FindingSource.TOOL, source_name=text
    )
    item = Item(key="1", text=text, progress=Progress.PARTLY, evidence=(text,), corrected_by=text, note=text)
    issue = Roadmap(
        reference=text, title=text, url=f"https://a.test/{text}", phases=(Phase(title=text, items=(item,)),)
    )
    validation = replace(RAN, not_checked=(text,), commands=(text,))
    findings = (found, replace(found, source=FindingSource.MODEL))
    return views(
        report(
            *findings,
            files=(text, f"{text}/a"),
            validation=validation,
            resolved=(found,),
            open_questions=(text,),
        ),
        outline=Outline(
            modules=(Module(name=text, path=text, edit=Edit.RENAMED, old_name=text),),
            symbols=(symbol(text, Edit.RENAMED, text, signature=text, old_name=text),),
            gaps=(text,),
        ),
        alignment=Alignment(roadmaps=(issue,), notes=(text,)),
        threads=(thread(ThreadState.UNANSWERED, text, text, text, url=f"https://a.test/{text}"),),
        pull=replace(PULL, title=text, author=text),
    )


def structure(written):
    tokens = [
        each for token in PARSER.parse("\n".join(written.values())) for each in token.children or [token]
    ]
    words = "".join(each.content for each in tokens if each.type == "text")
    assert not re.search(r"[@#]\w", words)
    return [each.type for each in tokens if each.type not in ("text", "code_inline")]


PLAIN = structure(with_everywhere("plain"))
MARKUP = [
    "`",
    "```",
    "\\",
    "|",
    "*",
    "_",
    "~~",
    "[a](b)",
    "]: b",
    ")",
    "![",
    "<b>",
    "\n",
    "# ",
    "- ",
    "@bob",
    "#1",
]


@settings(max_examples=30)
@given(st.lists(st.sampled_from(MARKUP), min_size=2, max_size=8).map("".join))
def test_nothing_that_anyone_wrote_becomes_markup_a_link_or_a_mention(odd):
    assert structure(with_everywhere(f"{odd}.")) == PLAIN
