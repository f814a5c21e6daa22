import pytest

from reviewhub.analysis.change import Change
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.standards import load_pack
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits

RULE = "tests/missing"


def code(lines, template="value_{0} = compute(first_{0}, second_{0}, third_{0})\n"):
    return "def run():\n" + "".join(f"    {template.format(number)}" for number in range(lines))


@pytest.mark.parametrize(("lines", "severities"), [(29, []), (30, ["P2"]), (100, ["P1"])])
def test_severity_follows_the_amount_of_new_code(check, lines, severities):
    assert [finding.severity for finding in check({}, {"app/a.py": code(lines)})] == severities


@pytest.mark.parametrize(("modules", "steps", "severity"), [(3, 12, "P1"), (2, 18, "P2"), (3, 10, "P2")])
def test_several_new_modules_of_glue_are_substantial(check, modules, steps, severity):
    call = "value_{0} = compute(\n        first_{0},\n        second_{0})\n"

    (finding,) = check({}, {f"app/part_{number}.py": code(steps, call) for number in range(modules)})

    assert finding.severity == severity


def test_is_about_the_whole_change_and_names_the_largest_file(check):
    after = {"app/a.py": code(10), "app/b.go": code(40, "if a{0} {{ f() }}\n"), "tests/test_old.py": None}

    (finding,) = check({"tests/test_old.py": "def test_it(): ...\n"}, after)

    assert finding.places == ()
    assert "`app/b.go`" in finding.how


QUIET = {
    "a test is touched": ({}, {"app/a.py": code(200), "app/a_test.py": "assert True\n"}),
    "an inline test": ({}, {"src/a.rs": code(200) + "#[test]\n"}),
    "not the product": ({}, dict.fromkeys(["examples/a.py", "docs/a.md", "vendor/a.py"], code(200))),
    "comments and docstrings": ({}, {"app/a.py": f'"""\n{code(50)}"""\n' + code(50, "# note {0}\n")}),
    "moved": (
        {"app/a.py": code(200)},
        {"app/a.py": code(110), "app/b.py": code(0) + code(200)[len(code(110)) :]},
    ),
    "deleted": ({"app/a.py": code(200)}, {"app/a.py": None}),
    "rewrapped": ({"app/a.py": code(100)}, {"app/a.py": code(100).replace(", ", ",\n    ")}),
    "rewritten": ({"app/a.py": code(100)}, {"app/a.py": code(100, "other_{0} = guess(n{0})\n")}),
    "a borrowed tool": (
        {},
        {"env.py": f"# Copied from elsewhere.\n{code(99)}if __name__ == '__main__': f()\n"},
    ),
    "data": (
        {},
        {
            "app/a.py": "THEMES = [\n" + "".join(f"    Theme(shade={n}),\n" for n in range(50)) + "]\n",
            "app/a.ts": "".join(f"  key_{n}: 'Ask if {n} is due',\n" for n in range(50)),
        },
    ),
    "plumbing and logging": (
        {},
        {"app/a.py": code(40, "self.a{0} = config.a{0}\n"), "app/b.py": code(40, "logger.info(b{0})\n")},
    ),
    "a renamed function": ({"app/a.py": code(100)}, {"app/a.py": code(100).replace("compute", "derive")}),
}


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(check, before, after):
    assert check(before, after) == ()


def test_a_catalogue_without_tests_excuses_only_a_modest_entry(check):
    before = {f"app/{folder}/{folder}_{n}.py": "" for folder in ("tasks", "core") for n in range(10)}
    before |= {f"tests/test_core_{n}.py": "" for n in range(10)}

    assert check(before, {"app/tasks/new.py": code(40)}) == ()
    assert len(check({}, {"app/tasks/large.py": code(100)})) == 1
    assert len(check({}, {"app/core/new.py": code(40)})) == 1


def test_a_revert_is_quiet_until_other_work_joins_it(git_repo):
    base = git_repo.commit({})
    heads = [
        git_repo.commit({"app/a.py": code(40)}, 'Revert "Drop the runner"'),
        git_repo.commit({"app/a.py": code(41)}, "Extend the runner"),
    ]

    alone, joined = (
        analyze(Change.between(Repo(git_repo.path), base, head, Limits()), Limits(), load_pack("default"))
        for head in heads
    )

    assert RULE not in {finding.rule for finding in alone.findings}
    assert RULE in {finding.rule for finding in joined.findings}


def test_a_deletion_elsewhere_does_not_hide_new_logic(check):
    before = {"app/a.py": code(200, "other_{0} = guess(n{0})\n")}

    assert len(check(before, {"app/a.py": None, "app/b.py": code(40)})) == 1


def test_methods_that_become_functions_elsewhere_are_moved_code(check):
    step = "value_{0} = compute(self.first_{0})\n"
    before = {"app/a.py": code(0) + "    pass\n" + code(40, step)}
    moved = code(40, step).replace("self.", "")

    assert check(before, {"app/a.py": code(0) + "    pass\n", "app/b.py": moved}) == ()
    assert len(check({}, {"app/c.py": moved})) == 1  # A copy, which no file loses.
