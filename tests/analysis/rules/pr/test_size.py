from reviewhub.analysis.change import Change
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.standards import load_pack
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits
from tests.support.repos import noreply

RULE = "pr/size"


def lines(name, number):
    return "".join(f"{name}_{index} = {index}\n" for index in range(number))


def test_fires_past_500_lines_and_names_the_largest_file_first(check):
    (finding,) = check({}, {"a.py": lines("a", 200), "b.go": lines("b", 301)})

    assert "501 lines of code" in finding.what
    assert finding.what.endswith("`b.go` and `a.py`.")


def test_stays_quiet_on_tests_data_moves_and_deletions(check):
    before = {"split.py": lines("kept", 2_000) + lines("moved", 600), "gone.py": lines("gone", 600)}
    after = {
        "split.py": lines("kept", 2_000),
        "part.py": lines("moved", 600) + lines("new", 500),
        "gone.py": None,
        "tests/test_a.py": lines("test", 600),
        "data.toml": lines("data", 600),
    }

    assert check(before, after) == ()


def test_one_plug_in_cannot_be_split_but_two_can(check):
    assert check({}, {"app/models/a/model.py": lines("a", 900), "app/registry.py": lines("r", 9)}) == ()
    assert len(check({}, {f"app/models/{name}/model.py": lines(name, 400) for name in "bc"})) == 1


def test_commits_of_other_pull_requests_look_like_a_bad_rebase(git_repo):
    base = git_repo.commit({})
    heads = [
        git_repo.commit({f"{handle}.txt": "a\n"}, f"Fix (#{number})", author=noreply(handle))
        for number, handle in enumerate(["ana", "bo", "cy"], 1)
    ]

    two, three = (
        analyze(Change.between(Repo(git_repo.path), base, head, Limits()), Limits(), load_pack("default"))
        for head in heads[1:]
    )

    assert two.findings == ()
    assert "`#3`, `#2` and `#1`" in three.findings[0].what
    assert "merge of another branch" in three.findings[0].why  # The commits cannot tell which it was.


def test_one_new_file_is_one_piece_but_an_old_one_is_not(check):
    assert check({"old.py": "a = 1\n"}, {"new.py": lines("new", 600)}) == ()
    assert len(check({}, {"old.py": lines("old", 600)})) == 1


def test_a_table_in_python_is_data(check):
    rows = "".join(f"    Task(number={number}),\n" for number in range(600))

    assert check({"tasks.py": "TASKS = [\n]\n"}, {"tasks.py": f"TASKS = [\n{rows}]\n"}) == ()


def test_work_on_one_old_plug_in_is_one_piece_but_not_on_several(check):
    one = {"app/models/a/layers.py": lines("a", 300), "app/models/a/builders.py": lines("b", 300)}
    several = {"app/models/c.py": lines("c", 300), "app/models/d.py": lines("d", 300)}

    assert check(dict.fromkeys(one | several, "x = 1\n"), one) == ()
    assert len(check({}, several)) == 1


def test_the_pull_requests_of_a_fork_are_no_bad_rebase(git_repo):
    base = git_repo.commit({}, "Release (#3400)")
    heads = [
        git_repo.commit({f"{number}.txt": "a\n"}, f"Fix (#{number})", author=noreply(f"user{number}"))
        for number in (47, 48, 49, 3100, 3401, 3402)
    ]

    forked, rebased = (
        analyze(Change.between(Repo(git_repo.path), base, head, Limits()), Limits(), load_pack("default"))
        for head in (heads[2], heads[-1])
    )

    assert forked.findings == ()
    assert "holds 3 commits" in rebased.findings[0].what
