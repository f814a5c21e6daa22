import pytest

from reviewers.codeowners import CodeOwners


def owners(text, path):
    rule = CodeOwners(text).rule_for(path)
    return rule.owners if rule else ()


@pytest.mark.parametrize(
    ("pattern", "matched", "unmatched"),
    [
        ("*.js", ["a.js", "x/y/a.js"], ["A.JS"]),
        ("docs/*", ["docs/a.md"], ["docs/x/a.md", "x/docs/a.md"]),
        ("apps/", ["apps/a", "x/apps/y/a"], ["apps", "my apps/a"]),
        ("/apps/github", ["apps/github/a"], ["apps/github2", "x/apps/github/a"]),
        ("**/logs", ["logs/a", "x/y/logs/z/a"], ["mylogs/a"]),
        (r"my\ docs/", ["my docs/a"], ["docs/a"]),
        ("[ab].py", [], ["a.py", "[ab].py"]),
        ("!a.py", [], ["a.py", "b.py"]),
        ("*", ["a", ".hidden", "x/y/a"], []),
        ("/docs/", ["docs/a.md", "docs/x/a.md"], ["x/docs/a.md", "docs", "Docs/a.md"]),
        ("/*", ["a"], ["x/a"]),
        ("/", [], ["a", "x/a"]),
        ("docs/**/*.md", ["docs/a.md", "docs/x/y/a.md"], ["x/docs/a.md"]),
        (r"/app/\[id\]/", ["app/[id]/a"], ["app/i/a"]),
        ("c++/é?#.txt", ["c++/éß#.txt"], ["cc/éß#.txt"]),
    ],
)
def test_patterns(pattern, matched, unmatched):
    assert [path for path in matched + unmatched if owners(f"{pattern} @ada", path)] == matched


def test_the_last_matching_line_wins_even_with_no_owner():
    text = (
        "\ufeff* @all\r\n/apps/ @ada @org/team ada@example.org # not @grace\r\n"
        "/apps/free\r\n/apps/ not-an-owner\r\n"
    )

    assert owners(text, "README") == ("@all",)
    assert owners(text, "apps/a") == ("@ada", "@org/team", "ada@example.org")
    assert owners(text, "apps/free/a") == ()


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("!a.py @ada", "negated"),
        ("*.[ch] @ada", "Ranges"),
        ("[Section]", "Ranges"),
        (r"a\\[ @ada", "Ranges"),
        (r"\#a.py @ada", "start with `#`"),
        ("***/a.py @ada", "Three stars"),
        ("a.py\\", "backslash"),
        ("a.py ada", "`ada` is no"),
        ("a.py @ada, @bob", "`@ada,` is no"),
        ("a.py @ada docs@", "`docs@` is no"),
        pytest.param("?" * 5_000, "longer", id="long"),
    ],
)
def test_an_invalid_line_is_skipped_whole_and_named(line, reason):
    rules = CodeOwners(f"* @all\r\n\r\n  # A note\r\n{line}\r\n")

    [skipped] = rules.skipped
    assert (skipped.line, skipped.text) == (4, line)
    assert reason in skipped.reason
    assert rules.rule_for("a.py").line == 1
    assert rules.owners() == {"@all"}


def test_only_a_line_feed_ends_a_line_and_only_spaces_and_tabs_part_it():
    text = "\t*.py\t@ada \t@bob\t#x\n# a\u2028* @c\n# b\x0c* @d\n# c\x85* @e\nmy\xa0notes @flo"

    assert owners(text, "a.py") == ("@ada", "@bob")
    assert owners(text, "my\xa0notes") == ("@flo",)
    assert owners(text, "README") == ()


def test_a_pattern_of_many_stars_does_not_backtrack():
    text = f"{'*a' * 40}b @ada\n{'**/a/' * 40}b @ada\n{'?' * 4_000} @ada"

    assert owners(text, "a" * 200) == owners(text, "a/" * 200 + "c") == ()
    assert owners(text, "a" * 200 + "b") == ("@ada",)


def test_the_last_of_thousands_of_lines_still_wins():
    lines = [f"/apps/app{n}/README.md @owner{n}" for n in range(3_000)]
    rules = CodeOwners("\n".join([*lines[:1_500], "*.md @writer", *lines[1_500:]]))

    assert rules.rule_for("apps/app7/README.md").owners == ("@writer",)
    assert rules.rule_for("apps/app2999/README.md").owners == ("@owner2999",)
