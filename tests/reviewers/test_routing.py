"""The ranker on made-up histories, with no database."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewers.codeowners import CodeOwners
from reviewers.routing import baselines, claims
from reviewers.routing.changes import DAY, HOUR, Change, Past
from reviewers.routing.claims import Topic
from reviewers.routing.history import History
from reviewers.routing.learning import Weights
from reviewers.routing.ranker import Ranker
from reviewers.routing.reasons import Records
from reviewers.routing.replay import replay
from reviewers.routing.scoring import Figures

ADA, BO, CY, DEE, EVE = range(5)


def past(day, paths, *reviewers, by=EVE, title="", open_for=HOUR):
    at = day * DAY
    return Past(Change(f"{day} {paths}", at, by, title, paths.split()), at, reviewers, at + open_for)


def rank(pasts, paths, *, by=DEE, load=None, claimed=(), title=""):
    change = Change("new", 100 * DAY, by, title, paths.split())
    return Ranker(History.of(pasts), Weights()).rank(change, now=change.at, load=load or {}, claims=claimed)


def rankings(pasts, weights=None):
    return [ranking.people for _, ranking in replay(pasts, weights or Weights())]


TWO_TEAMS = [
    past(day, *(("engine/scheduler.py", ADA) if day % 2 else ("docs/guide.md", BO))) for day in range(80, 100)
]


@pytest.mark.parametrize(
    ("paths", "first"),
    [
        ("engine/scheduler.py", ADA),
        ("engine/new.py", ADA),
        ("tests/test_scheduler.py", ADA),
        ("docs/a.md", BO),
    ],
)
def test_whoever_reviewed_such_paths_comes_first(paths, first):
    assert rank(TWO_TEAMS, paths).people[0] == first


def test_with_no_reviews_at_all_authorship_decides():
    commits = [past(90, "engine/core.py", by=ADA), past(91, "docs/guide.md", by=BO)]

    assert [rank(commits, path).people[0] for path in ("engine/core.py", "docs/guide.md")] == [ADA, BO]


def test_an_author_goes_to_their_usual_reviewer():
    pairs = [past(day, "a.py", (ADA, BO)[day % 2], by=(CY, DEE)[day % 2]) for day in range(80, 100)]

    assert [rank(pairs, "a.py", by=author).people[0] for author in (CY, DEE)] == [ADA, BO]


def test_load_lowers_a_place_and_leaves_the_fit_alone():
    shared = [past(day, "a.py", ADA, BO, by=DEE) for day in range(90, 100)]

    free, busy = rank(shared, "a.py", load={BO: 1}), rank(shared, "a.py", load={ADA: 1})

    assert (free.people[0], busy.people[0]) == (ADA, BO)
    assert free.fits == busy.fits


def test_a_stated_area_beats_a_thin_history_and_yields_to_a_long_one():
    lister = list(claims.of_areas([Topic(1, "Engine", "the title names it", 1, listers={CY: ""})]))

    assert rank(TWO_TEAMS[1:2], "engine/loop.py", claimed=lister).people[0] == CY
    assert rank(TWO_TEAMS, "engine/scheduler.py", claimed=lister).people[0] == ADA


def test_code_owners_weigh_by_their_part_of_the_change():
    rules = CodeOwners("* @ada\n/engine/ @Bo\n/docs/ @cy @org/writers\n")
    paths = ["setup.py", "engine/a.py", "engine/b.py", "docs/a.md"]
    people = {"@ada": ADA, "@bo": BO, "@cy": CY}

    ranking = rank([], " ".join(paths), claimed=list(claims.of_code_owners(paths, rules, people)))

    assert ranking.people == [BO, CY, ADA]
    assert baselines.code_owners(paths, rules, people) == [BO, ADA, CY]


def test_reasons_name_the_closest_evidence_and_activity_alone_is_none():
    pasts = [
        past(90, "engine/core.py engine/loop.py", ADA, by=DEE),
        past(91, "engine/core.py", ADA, by=DEE),
        past(92, "engine/other.py", by=BO),
        past(93, "site/index.html", CY),
    ]

    records = Records(rank(pasts, "engine/core.py engine/loop.py").comparison)

    assert [records.of(person).reasons for person in (ADA, BO, CY)] == [
        [
            "Reviewed 2 earlier changes to 2 of these files, such as engine/core.py",
            "Reviewed 2 earlier changes by this author",
        ],
        ["Wrote 1 earlier change in engine/"],
        [],
    ]


def test_a_change_is_no_evidence_about_itself():
    own = past(99, "engine/core.py", ADA)

    ranking = Ranker(History.of([own]), Weights()).rank(own.change, now=100 * DAY, load={})

    assert (ranking.people, Records(ranking.comparison).of(ADA).reasons) == ([], [])


def test_a_reviewer_is_known_only_strictly_after_the_change_closed():
    pasts = [past(1, "a.py", ADA, open_for=DAY), past(2, "a.py", BO), past(2.01, "a.py", BO)]

    assert rankings(pasts) == [[], [], [ADA]]


def test_it_learns_a_project_whose_reviewers_take_turns():
    pasts = [past(day, "a.py", (ADA, BO)[day % 2]) for day in range(160)]
    weights = Weights()

    right = [
        ranking[:1] == list(each.reviewers)
        for ranking, each in zip(rankings(pasts, weights), pasts, strict=True)
    ]

    assert sum(right[:10]) <= 3
    assert all(right[-20:])
    assert Weights(weights.by_name()).by_name() == weights.by_name() != Weights().by_name()


def test_weights_of_other_signals_are_not_used():
    assert Weights({"reviews everything": 9.0}).by_name() == Weights().by_name()


PEOPLE = st.sampled_from([ADA, BO, CY, DEE])
STEPS = st.tuples(
    st.sampled_from([0, 0.5, 400]),
    st.sampled_from(["", "a.py", "a/b.py a/c.py", "文档/说明.md", "..."]),
    st.lists(PEOPLE, unique=True),
    st.none() | PEOPLE,
    st.sampled_from([-DAY, 0, DAY, 900 * DAY]),
)


@settings(max_examples=30)
@given(st.lists(STEPS, min_size=1, max_size=8), st.data())
def test_no_ranking_names_the_author_or_depends_on_what_was_still_unknown(steps, data):
    pasts, day = [], 0
    for index, (gap, paths, reviewers, author, open_for) in enumerate(steps):
        each = past(day := day + gap, paths, *reviewers, by=author, open_for=open_for)
        pasts.append(replace(each, change=replace(each.change, id=str(index))))
    last = data.draw(st.integers(0, len(pasts) - 1))
    is_known = lambda index: index < last and pasts[index].reviewed_at < pasts[last].change.at  # noqa: E731
    as_known = [
        each if is_known(n) else replace(each, reviewers=[EVE]) for n, each in enumerate(pasts[: last + 1])
    ]

    ranking = rankings(pasts)[last]

    assert ranking == rankings(as_known)[last]
    assert pasts[last].change.author not in ranking


def test_the_busiest_baseline_forgets_after_a_month():
    pasts = [
        past(1, "a", ADA),
        past(2, "b", ADA),
        past(3, "c", BO),
        past(4, "d"),
        past(60, "e", by=BO),
        past(61, "f"),
    ]

    assert [people for _, people in baselines.busiest(pasts)][3:] == [[ADA, BO], [ADA], [BO, ADA]]


def test_figures_leave_out_the_first_tenth():
    outcomes = [([CY], [CY])] + 3 * [([ADA, BO], [ADA]), ([ADA, BO], [BO, CY]), ([], [ADA])]

    assert Figures.of(outcomes) == Figures(
        scored=9,
        first=pytest.approx(1 / 3),
        top_three=pytest.approx(2 / 3),
        reciprocal_rank=pytest.approx(1 / 2),
        unranked=pytest.approx(1 / 3),
        busiest_pick=pytest.approx(2 / 3),
        busiest_reviewer=pytest.approx(2 / 3),
    )


def test_a_folder_that_most_changes_touch_is_no_evidence():
    pasts = [past(day, f"app/{name}/code.py", by=ADA) for day in range(12) for name in ("web", "db")]

    wide, narrow = (
        Records(rank(pasts, path).comparison).of(ADA) for path in ("app/new.txt", "app/db/new.txt")
    )

    assert (wide.reasons, narrow.reasons) == ([], ["Wrote 12 earlier changes in app/db/"])


def test_one_review_does_not_outweigh_many_commits():
    commits = [past(day, "engine/core.py", by=ADA) for day in range(80, 90)]

    assert rank([*commits, past(95, "engine/other.py", BO)], "engine/core.py").people[0] == ADA


def test_from_git_alone_the_expert_beats_whoever_committed_nearby_yesterday():
    commits = [past(day, "engine/core.py", by=ADA) for day in (38, 39, 40)]

    assert rank([*commits, past(99, "engine/other.py", by=BO)], "engine/core.py").people == [ADA, BO]


@pytest.mark.parametrize(
    "pasts",
    [
        [past(day, "docs/guide.md", BO, by=DEE) for day in range(70, 100)],
        [past(99, " ".join(["engine/core.py", *(f"lib/{n}/x.py" for n in range(300))]), by=BO)],
    ],
    ids=["the author's reviewer in other code", "a sweeping change"],
)
def test_history_that_is_beside_the_point_yields_to_a_stated_area(pasts):
    lister = list(claims.of_areas([Topic(1, "Engine", "it changes it", 0.5, listers={CY: ""})]))

    ranking = rank(pasts, "engine/core.py", claimed=lister)

    assert ranking.people[0] == CY
    assert Records(ranking.comparison).of(BO).known_paths == set()
