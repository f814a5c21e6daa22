import pytest

from reviewhub.analysis.roadmap.passages import Box, passages_in
from reviewhub.analysis.roadmap.references import Home, issues_named
from reviewhub.analysis.roadmap.tasks import MOST_TASKS, tasks_in

HOME = Home("https://github.com", ("acme/widgets", "acme/gadgets"))


def named(body, title=""):
    return {str(reference): closes for reference, closes in issues_named(title, body, HOME).items()}


def outline(markdown):
    return {
        title: [task.text for task in tasks.values()] for title, tasks in tasks_in(markdown).phases.items()
    }


def keys(markdown):
    return [key for tasks in tasks_in(markdown).phases.values() for key in tasks]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Part of #10, see GH-11 (#12).", {"#10": False, "#11": False, "#12": False}),
        ("See #10.\r\nFIXES: #10, #11", {"#10": True, "#11": False}),
        ("Resolves Acme/Widgets#10 and acme/gadgets#11", {"#10": True, "#11": False}),
        ("Closes other/thing#10", {"other/thing#10": True}),
        ("Fixes https://github.com/acme/widgets/issues/10#issuecomment-5", {"#10": True}),
        ("Fixes [#3](https://github.com/other/thing/issues/10)", {"other/thing#10": True}),
        ("| a |\n| - |\n| #10/#11 |", {"#10": False, "#11": False}),
        (
            '<p>See #10 and <a href="https://github.com/acme/widgets/issues/11">it</a></p>',
            {"#10": False, "#11": False},
        ),
        ("Fix the colour, see #333", {"#333": False}),
    ],
)
def test_issues_are_named_in_every_form(body, expected):
    assert named(body) == expected


@pytest.mark.parametrize(
    "body",
    [
        "`#10`, <code>#11</code> and ~~#12~~",
        "```\nfixes #10\n```\n\n    #11\n\n<pre>\n#12\n</pre>",
        "<!--\nFor example:\n\nFixes #10\n-->\nText <!-- #11 -->",
        "color: #333, background from #123456 to #654321, #000, #12ab34",
        "https://example.com/acme/widgets/issues/10 https://example.com/a/b#11 https://example.com/#12",
        "https://github.com/acme/widgets/pull/10 is #10",
        "C#7, #1.5, #12345678901",
    ],
)
def test_what_only_looks_like_an_issue_is_none(body):
    assert named(body) == {}


def test_a_wide_table_and_a_long_run_of_numbers_make_no_more_work_than_their_length():
    assert len(passages_in("|a" * 200 + "\n" + "|-" * 200 + "\n" + "|b\n" * 200)) == 1
    assert named("#1/" * 20_000) == {"#1": False}


def test_the_title_counts_too():
    assert named("", "[Core] Add a cache (fixes #4)") == {"#4": True}


def test_every_kind_of_list_and_box_is_read():
    markdown = (
        "- [ ] One\r\n  * [x] Two\r\n    1. [X] Three\r\n\r\n1) [~] **Four** `a_b`\r\n   goes on\r\n\r\n"
        "> - [] Five\r\n\r\n- [x](https://example.com) is a link\r\n- [ ]\r\n\r\n"
        "```\r\n- [ ] Code\r\n```\r\n<!--\r\n- [ ] Hidden\r\n-->"
    )
    [tasks] = tasks_in(markdown).phases.values()
    assert [(task.text, task.box, len(task.parents)) for task in tasks.values()] == [
        ("One", Box.EMPTY, 0),
        ("Two", Box.TICKED, 1),
        ("Three", Box.TICKED, 2),
        ("Four `a_b` goes on", Box.HALF, 0),
        ("Five", Box.EMPTY, 0),
    ]


@pytest.mark.parametrize(
    "markdown",
    [
        "# Plan\n## Phase 1: Core\n- [ ] A\n## Phase 2: Speed\n- [ ] B",
        "### Proposed change.\n**Phase 1: Core**\nSome words.\n- [ ] A\n\n**Phase 2**: Speed\n- [ ] B",
        "Phase 1: Core\n- [ ] A\nPhase 2: Speed\n- [ ] B",
        "- Phase 1: Core\n  - [ ] A\n- Phase 2: Speed\n  - [ ] B",
        "- [ ] **Phase 1: Core**\n  - [ ] A\n- [ ] Phase 2: Speed\n  - [ ] B",
        "<details><summary>Phase 1: Core</summary>\n\n- [ ] A\n\n<h3>Phase 2: Speed</h3>\n\n- [ ] B",
    ],
)
def test_phases_are_found_however_they_are_written(markdown):
    assert outline(markdown) == {"Phase 1: Core": ["A"], "Phase 2: Speed": ["B"]}


def test_titles_nest_and_an_issue_forms_pledges_are_no_work():
    markdown = (
        "- [ ] Loose\n### Models\n**P0:**\n\n**Audio**\n- [ ] A\n\n**Note**: soon\n- [ ] B\n"
        "### Docs\n- [ ] I/O guide\n"
        "- [x] I have searched the issues\n### Before submitting a new issue...\n- [x] Ask the chatbot"
    )
    assert outline(markdown) == {"": ["Loose"], "Models / P0 / Audio": ["A", "B"], "Docs": ["I/O guide"]}


def test_a_task_with_a_priority_is_no_phase_and_a_promise_is_no_pledge():
    markdown = "- [ ] P0: Cache\n  - [ ] I will page it\n- [ ] **P1:**\n  - [ ] I'll stream"
    assert outline(markdown) == {"": ["P0: Cache", "I will page it"], "P1": ["I'll stream"]}


def test_struck_out_items_are_left_out_with_all_below_them():
    markdown = (
        "- [ ] ~~Jump decoding~~ (moved to the next quarter)\n  - [ ] Child\n- [x] ~One tilde~\n"
        "- [ ] <del>Tags</del>\n- [ ] Use ~~Redis~~ the database\n- [ ] Save ~5 ms of ~20"
    )
    assert outline(markdown) == {"": ["Use the database", "Save ~5 ms of ~20"]}
    assert tasks_in(markdown).struck_out == 4


def test_a_key_outlasts_ticking_moving_and_the_adding_of_names():
    first, second = keys("## A\n- [ ] Paged cache\n- [ ] Streaming")
    assert keys("## B\n1. [x] streaming. @ann (#7)\n## C\n- [~] **Paged** cache") == [second, first]


def test_twins_keep_their_own_keys():
    online, offline = "- [ ] Online\n  - [ ] Qwen\n", "- [ ] Offline\n  - [ ] Qwen\n"
    before = keys(online + offline)
    assert keys(offline + online) == before[2:] + before[:2]
    assert len({*before, *keys("- [ ] Same\n- [ ] Same\n- [ ] #1\n- [ ] #2")}) == 8


def test_a_list_is_cut_at_the_limit():
    tasks = tasks_in("- [ ] Item\n" * (MOST_TASKS + 2))
    assert (len(tasks.phases[""]), tasks.left_over) == (MOST_TASKS, 2)
