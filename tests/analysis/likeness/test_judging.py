from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from reviewhub.analysis.likeness.judging import judge
from reviewhub.analysis.likeness.reading import keys_of, likeness_of
from reviewhub.analysis.likeness.values import NamedIssue, Submission
from reviewhub.analysis.likeness.wording import is_umbrella
from reviewhub.limits import Limits
from tests.support.diffs import change_of

NOON = datetime(2026, 1, 5, 12, tzinfo=UTC)
PATH = "engine/pool.py"
POOL = """class Pool:
    def take(self, size):
        self.check(size)
        return self.free.pop()

    def give(self, block):
        self.check(block)
        self.free.append(block)
"""
GUARD = """        spare = len(self.free)
        if spare < size:  # Nothing is left.
            raise Exhausted(spare)
        self.taken += size
"""
OTHER_GUARD = "        while not self.free:\n            self.evict()\n"
CLOSES = (NamedIssue("#77", closes=True),)


def edited(lines, *, after="self.check(size)\n", base=POOL):
    return {PATH: (base, base.replace(after, after + lines))}


def steps(count, name="step"):
    return "".join(f"        self.{name}({index})\n" for index in range(count))


def submit(number, files, *, commits=(), **facts):
    likeness = replace(likeness_of(change_of(files), Limits()), commits=commits)
    return Submission(number, likeness, **{"author": f"author-{number}"} | facts)


def verdict_on(first, second):
    assert judge(first, second) == judge(second, first)
    return judge(first, second)


def test_a_resubmission_survives_another_base_and_small_edits():
    again = GUARD.replace("spare", "left").replace("Nothing is left", "Empty") + "        self.note()\n"
    first = submit(1, edited(GUARD), title="Guard the pool")
    second = submit(2, edited(again, base=f"import os\n\n\n{POOL}"), title="Stop a crash")

    verdict = verdict_on(first, second)
    assert verdict.evidence == (
        "They have 4 changed lines in common, of 4 in #1 and 5 in #2.",
        "Both change `Pool.take` in `engine/pool.py`.",
    )
    assert verdict.paths == (PATH,)
    assert keys_of(first.likeness) & keys_of(second.likeness)


def test_tests_and_docs_do_not_make_a_fix_another():
    extras = {"tests/test_pool.py": steps(40), "docs/pool.md": steps(40)}
    verdict = verdict_on(submit(1, edited(GUARD)), submit(2, edited(GUARD) | extras))
    assert verdict.evidence[0] == "They have 4 changed lines of code in common, of 4 in #1 and 4 in #2."


def test_a_large_change_is_judged_by_a_sample():
    first, second = submit(1, edited(steps(3_000))), submit(2, edited(steps(2_700) + steps(200, "other")))
    assert verdict_on(first, second).evidence[0].startswith("They have about 2,")
    assert verdict_on(first, submit(3, edited(steps(600) + steps(2_400, "other")))) is None


def test_a_new_file_may_come_under_another_name():
    first, second = submit(1, {"engine/pool.py": POOL}), submit(2, {"memory/blocks.py": POOL})
    assert (
        "Both add `Pool`, `Pool.give` and `Pool.take` in `engine/pool.py`."
        in verdict_on(first, second).evidence
    )
    assert keys_of(first.likeness) & keys_of(second.likeness)


def test_one_diff_twice_is_a_duplicate_even_of_a_lock_file():
    bump = {"uv.lock": ("a = 1\n", "a = 2\n")}
    assert verdict_on(submit(1, bump), submit(2, bump)).evidence == (
        "#1 and #2 make exactly the same change.",
    )


@pytest.mark.parametrize(
    ("ours", "theirs", "are_duplicates"),
    [
        ({"issues": CLOSES}, {"issues": CLOSES}, True),
        ({"issues": CLOSES, "author": "ann"}, {"issues": CLOSES, "author": "ann"}, True),
        ({"issues": CLOSES}, {"issues": (NamedIssue("#77"),)}, True),
        ({"issues": CLOSES}, {"issues": (NamedIssue("#78", closes=True),)}, False),
        (*[{"issues": (NamedIssue("#77", closes=True, is_umbrella=True),)}] * 2, False),
        ({"title": "Fix crash when the pool is empty"}, {"title": "[Bugfix] Handle an empty pool"}, True),
        ({"title": "Fix a bug"}, {"title": "Fix a bug"}, False),
        ({"title": "Take Llama blocks lazily"}, {"title": "Take Mistral blocks lazily"}, False),
        (
            {"title": "Raise on exhausted blocks", "body": "We could also evict from the cache first."},
            {"title": "Evict the cache first", "body": "No need to raise when blocks are exhausted."},
            True,
        ),
        ({}, {}, False),
    ],
)
def test_other_lines_in_one_function_need_one_purpose(ours, theirs, are_duplicates):
    verdict = verdict_on(submit(1, edited(GUARD), **ours), submit(2, edited(OTHER_GUARD), **theirs))
    assert bool(verdict) == are_duplicates


def test_an_issue_alone_joins_two_authors_but_not_the_parts_of_one_fix():
    first = submit(1, edited(GUARD), issues=CLOSES)
    second = submit(2, {"engine/caller.py": "retry()\n"}, issues=CLOSES)
    assert verdict_on(first, second).evidence == ("#1 and #2 both close #77.",)
    assert verdict_on(first, replace(second, author=first.author)) is None


def model(name):
    return f"class {name}:\n    def run(self):\n{steps(20)}"


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        pytest.param(edited(GUARD), {"engine/cache.py": "SIZE = 2\n"}, id="other files"),
        pytest.param(edited(GUARD), edited(GUARD, after="self.check(block)\n"), id="other functions"),
        pytest.param({"models/llama.py": model("Llama")}, {"models/qwen.py": model("Qwen")}, id="siblings"),
        pytest.param({}, {}, id="nothing"),
        pytest.param(
            {"uv.lock": steps(50), "a.py": "A = 1\n"}, {"uv.lock": steps(50), "b.py": "B = 1\n"}, id="locks"
        ),
        pytest.param(
            {"api.py": f"# Generated by protoc\n{steps(50)}", "a.py": "A = 1\n"},
            {"api.py": f"# Generated by protoc\n{steps(50)}", "b.py": "B = 1\n"},
            id="generated",
        ),
        pytest.param(edited(GUARD), edited(GUARD + steps(8)), id="the whole and more"),
        pytest.param(edited(GUARD), edited(GUARD) | {"cli.py": "take()\n"}, id="the whole and another file"),
        pytest.param(edited(steps(1, "amended") + steps(9)), edited(steps(17)), id="the lower was amended"),
    ],
)
def test_one_title_is_not_enough(ours, theirs):
    title = "Guard the empty pool"
    assert verdict_on(submit(1, ours, title=title), submit(2, theirs, title=title)) is None


def test_siblings_in_one_file_share_only_boilerplate():
    first, second = ({PATH: (POOL, POOL + model(name))} for name in ("Llama", "Qwen"))
    assert verdict_on(submit(1, first), submit(2, second)) is None


def test_one_renamed_function_makes_no_sibling():
    def adding(name):
        return {PATH: (POOL, f"{POOL}def _prepare():\n{steps(9)}def {name}():\n    _prepare()\n")}

    assert verdict_on(submit(1, adding("drain")), submit(2, adding("empty")))


def test_replacing_the_same_lines_differently_is_only_a_conflict():
    base = POOL + steps(6)
    first, second = ({PATH: (base, POOL + steps(1, name))} for name in ("stop", "go"))
    assert verdict_on(submit(1, first), submit(2, second)) is None


@pytest.mark.parametrize(
    "facts",
    [
        {"commits": (1, 2)},
        {"base_branch": "release"},
        {"title": 'Revert "Guard the pool"'},
        {"body": "Depends on #5 and #1."},
        {"body": "Stacked on https://github.com/acme/widgets/pull/1"},
    ],
)
def test_kin_are_no_duplicates(facts):
    first = submit(1, edited(GUARD), issues=CLOSES, commits=(1,))
    files = edited(GUARD + steps(1))
    assert verdict_on(first, submit(2, files, issues=CLOSES, body="Depends on #12."))
    assert verdict_on(first, submit(2, files, issues=CLOSES, **facts)) is None


@pytest.mark.parametrize(("opened", "based", "is_superseded"), [(1, 1, False), (1, -1, True), (-1, 1, True)])
def test_only_what_began_on_top_of_a_merge_follows_it_up(opened, based, is_superseded):
    merged = submit(1, edited(GUARD), issues=CLOSES, merged_at=NOON, merge_commit="a" * 40)
    later = submit(2, edited(OTHER_GUARD), issues=CLOSES, opened_at=NOON + timedelta(hours=opened))
    later = replace(later, likeness=replace(later.likeness, based_at=NOON + timedelta(hours=based)))
    assert bool(verdict_on(merged, later)) == is_superseded


@pytest.mark.parametrize(
    ("title", "body", "expected"),
    [
        ("[RFC]: A new scheduler", "", True),
        ("Q3 roadmap", "", True),
        ("Models to add", "- [ ] one\n" * 6, True),
        ("Tracking of blocks leaks meta tensors", "- [x] I searched the issues", False),
    ],
)
def test_umbrellas(title, body, expected):
    assert is_umbrella(title, body) == expected
