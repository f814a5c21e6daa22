import pytest

RULE = "tests/missing"


def code(lines, template="value_{0} = compute(first_{0}, second_{0}, third_{0})\n"):
    return "".join(template.format(number) for number in range(lines))


@pytest.mark.parametrize(("lines", "severities"), [(29, []), (30, ["P2"]), (100, ["P1"])])
def test_severity_follows_the_amount_of_new_code(check, lines, severities):
    assert [finding.severity for finding in check({}, {"app/a.py": code(lines)})] == severities


def test_is_about_the_whole_change_and_names_the_largest_file(check):
    after = {"app/a.py": code(10), "app/b.go": code(40), "tests/test_old.py": None}

    (finding,) = check({"tests/test_old.py": "def test_it(): ...\n"}, after)

    assert finding.places == ()
    assert "`app/b.go`" in finding.how


QUIET = {
    "a test is touched": ({}, {"app/a.py": code(200), "app/a_test.py": "assert True\n"}),
    "an inline test": ({}, {"src/a.rs": code(200) + "#[test]\n"}),
    "not the product": ({}, dict.fromkeys(["examples/a.py", "docs/a.md", "vendor/a.py"], code(200))),
    "comments and docstrings": ({}, {"app/a.py": f'"""\n{code(50)}"""\n' + code(50, "# note {0}\n")}),
    "moved": ({"app/a.py": code(200)}, {"app/a.py": code(110), "app/b.py": code(200)[len(code(110)) :]}),
    "deleted": ({"app/a.py": code(200)}, {"app/a.py": None}),
    "rewrapped": ({"app/a.py": code(100)}, {"app/a.py": code(100).replace(", ", ",\n    ")}),
    "rewritten": ({"app/a.py": code(100)}, {"app/a.py": code(100, "other_{0} = guess(n{0})\n")}),
    "a borrowed tool": (
        {},
        {"env.py": f"# Copied from elsewhere.\n{code(99)}if __name__ == '__main__': f()\n"},
    ),
    "a renamed function": ({"app/a.py": code(100)}, {"app/a.py": code(100).replace("compute", "derive")}),
}


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(check, before, after):
    assert check(before, after) == ()
