from dataclasses import replace

import pytest

from reviewhub.analysis.outline.values import Edit, Outline, Symbol, SymbolKind
from reviewhub.analysis.report import Finding, FindingSource, FindingStatus, Place, Severity
from reviewhub.analysis.roadmap.aligning import Named, align
from reviewhub.analysis.roadmap.references import Home
from reviewhub.analysis.roadmap.values import Progress, Roadmap
from reviewhub.analysis.roadmap.work import Work
from reviewhub.git.diff import FileStatus

DONE, ADDRESSED, PARTLY, OPEN = Progress


def symbol(name, path, edit=Edit.ADDED, tests=()):
    return Symbol(module="", path=path, line=1, name=name, kind=SymbolKind.CLASS, edit=edit, tests=tests)


WORK = Work(
    title="[Core] Faster request batching",
    number=13,
    home=Home("https://github.com", ("acme/widgets",)),
    files={
        "shop/cache/paged.py": FileStatus.ADDED,
        "shop/engine.py": FileStatus.MODIFIED,
        "shop/kernels/fused_norm.cu": FileStatus.ADDED,
        "shop/legacy_router.py": FileStatus.DELETED,
        "tests/test_paged.py": FileStatus.ADDED,
        "docs/cache_tuning.md": FileStatus.ADDED,
    },
    outline=Outline(
        symbols=(
            symbol("PagedCache", "shop/cache/paged.py", tests=("tests/test_paged.py",)),
            symbol("ShopEngineArgs", "shop/engine.py"),
            symbol("BlockTable", "shop/engine.py", Edit.NEW_SIGNATURE),
            symbol("WorkQueue", "shop/engine.py", Edit.NEW_SIGNATURE),
            *(symbol(f"WorkQueue.{name}", "shop/engine.py") for name in ("put", "take")),
            symbol("LegacyRouter", "shop/legacy_router.py", Edit.REMOVED),
        )
    ),
)


def aligned(markdown, *others, **changes):
    issue = Named(Roadmap(reference="#10", number=10, is_closed_by_change=True), markdown)
    return align(replace(WORK, **changes), [issue, *map(Named, others)])


def last_item(markdown, *others, **changes):
    return aligned(markdown, *others, **changes).roadmaps[0].items[-1]


def finding(path, severity=Severity.P1, **more):
    return Finding("f", "rule", severity, "It breaks", (Place(path, 1, 1, "k", ()),), "", "", "", **more)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Basic PagedCache class @ann", ADDRESSED),
        ("Implement paged caching with tests", ADDRESSED),
        ("Add `shop/cache/paged.py`", ADDRESSED),
        ("Request batching", ADDRESSED),
        ("Unit tests for `PagedCache`", ADDRESSED),
        ("Document cache tuning", ADDRESSED),
        ("Remove the legacy router", ADDRESSED),
        ("Support EngineArgs", PARTLY),
        ("Fused norm kernel", PARTLY),
        ("`PagedCache` and `ShopEngineArgs`", PARTLY),
        ("Basic `WorkQueue` class", PARTLY),
        ("Cache", OPEN),
        ("Refactor the paged cache", OPEN),
        ("Fused norm kernel for NPU", OPEN),
        ("Improve the engine", OPEN),
        ("Add eviction to `PagedCache`", OPEN),
        ("Add `BlockTable`", OPEN),
        ("Add `LegacyRouter`", OPEN),
        ("Remove `PagedCache`", OPEN),
        ("Document `ShopEngineArgs`", OPEN),
        ("Tests for `ShopEngineArgs`", OPEN),
        ("Paged cache engine for Qwen3", OPEN),
    ],
)
def test_an_item_is_recognised_by_names_paths_and_words(text, expected):
    item = last_item(f"- [ ] {text}")
    assert (item.progress, item.is_inferred) == (expected, expected is not OPEN)


def test_a_title_about_something_else_is_no_evidence():
    assert last_item("- [ ] Request batching", title="Fix a log message in request batching").progress is OPEN


def test_the_evidence_names_the_code_and_its_tests():
    tested, bare = aligned("- [ ] PagedCache\n- [ ] EngineArgs").roadmaps[0].items
    assert tested.evidence == ("The change adds `PagedCache`.", "Tests: `tests/test_paged.py`.")
    assert tested.paths == ("shop/cache/paged.py", "tests/test_paged.py")
    assert bare.evidence[-1] == "No test was found for `ShopEngineArgs`."


def test_what_stands_above_an_item_says_what_it_asks_for():
    assert last_item("## Phase 3: Documentation\n- [ ] EngineArgs").progress is OPEN
    assert last_item("## Testing and speed\n- [ ] EngineArgs").progress is PARTLY
    assert last_item("- [ ] Distributed serving\n  - [ ] PagedCache").progress is OPEN


@pytest.mark.parametrize(
    ("markdown", "body", "expected"),
    [
        ("- [ ] Go faster #13", "", ADDRESSED),
        ("- [ ] Go faster #12 https://github.com/acme/widgets/pull/13", "", ADDRESSED),
        ("- [ ] Speed #13\n  - [ ] Go faster", "", ADDRESSED),
        ("- [ ] Go faster", "- [x] go faster.", ADDRESSED),
        ("- [ ] Go faster", "- [~] Go faster", PARTLY),
        ("- [ ] Lower the idle power draw", "This does “lower the idle power draw”.", ADDRESSED),
        ("- [ ] Write the guide #13", "", ADDRESSED),
        ("- [~] Go faster", "", PARTLY),
        ("- [x] PagedCache", "", DONE),
        ("- [ ] Go faster other/thing#13", "", OPEN),
        ("- [ ] Go faster (see #10)", "", OPEN),
        ("- [ ] Go faster", "We go faster now.", OPEN),
        ("- [ ] Go faster", "<!--\n- [x] Go faster\n-->", OPEN),
        ("- [ ] PagedCache #12", "- [x] PagedCache #12", OPEN),
        ("- [ ] PagedCache", "- [ ] PagedCache", OPEN),
        ("- [ ] Lower the idle power draw", "It doesn't lower the idle power draw.", OPEN),
        ("- [ ] Paged cache", "## Follow-ups\n- Paged cache", OPEN),
    ],
)
def test_what_people_said_is_not_inferred(markdown, body, expected):
    item = last_item(markdown, body=body)
    assert (item.progress, item.is_inferred) == (expected, False)


def test_an_item_may_name_another_of_the_changes_issues():
    issue = Roadmap(reference="#12", number=12)
    assert last_item("- [ ] PagedCache #12", issue).is_inferred
    closed = last_item("- [ ] #12", replace(issue, is_closed_by_change=True))
    assert (closed.progress, closed.evidence[0]) == (
        ADDRESSED,
        "The item names #12, which this change closes.",
    )


def test_a_claim_is_set_against_what_the_change_holds():
    only_code = {"files": {"shop/engine.py": FileStatus.MODIFIED}, "outline": Outline()}
    items = aligned("- [ ] Go faster #13\n- [ ] Write the guide #13", **only_code).roadmaps[0].items
    assert [(item.progress, item.evidence[-1]) for item in items] == [
        (PARTLY, "The change has code, but adds or edits no test."),
        (PARTLY, "The change touches no docs."),
    ]


def test_only_a_finding_that_blocks_in_its_code_holds_an_item_back():
    path = "shop/cache/paged.py"
    harmless = (
        finding("shop/engine.py"),
        finding(path, Severity.P2),
        finding(path, status=FindingStatus.DISMISSED),
        finding(path, source=FindingSource.MODEL),
    )
    assert last_item("- [ ] PagedCache", findings=harmless).progress is ADDRESSED
    item = last_item("- [ ] PagedCache", findings=(finding(path),))
    assert (item.progress, item.evidence[-1]) == (PARTLY, f"A P1 finding is open in `{path}`: It breaks.")


def test_completion_counts_whole_items_and_owns_up_to_a_critical_finding():
    markdown = "- [x] Start\n- [ ] PagedCache\n- [ ] EngineArgs\n- [ ] Sharding\n- [ ] ~~Dropped~~"
    [roadmap] = aligned(markdown).roadmaps
    assert roadmap.phases[0].completion == (
        "1 of 4 done; 2 of 4 once this change is merged (1 inferred); 1 partly done"
    )
    assert roadmap.remarks == [
        "Merging closes #10 with 2 items unfinished.",
        "The counts leave out 1 struck-out item.",
    ]

    broken = aligned(markdown, findings=(finding("shop/__init__.py", Severity.P0),))
    assert "once this change is fixed and merged" in broken.roadmaps[0].phases[0].completion


def test_a_change_that_was_not_read_says_so():
    alignment = aligned("- [ ] Request batching\n- [ ] Go faster #13", files=None, outline=Outline())
    guessed, claimed = alignment.roadmaps[0].items
    assert guessed.progress is OPEN
    assert "whether it has tests is not known" in claimed.evidence[-1]
    assert alignment.notes == ("The change has not been read, so no item was matched against its code.",)
